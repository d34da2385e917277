// Puts one release into the cache, from the first distributor that has it.
import { existsSync, rmSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { onExit } from 'signal-exit';
import type { Environment } from '../../model/environment.ts';
import { codeOf, messageOf, UsageError } from '../../model/errors.ts';
import { condaForge } from './conda-forge.ts';
import { findOnPath } from './local.ts';
import { officialReleases } from './official.ts';
import {
  describeRelease,
  type FetchRelease,
  PLATFORM,
  PROVIDER_PREFIX,
  type Progress,
  type Release,
} from './release.ts';

interface Installer {
  cacheFolder: string;
  env: Environment;
  progress: Progress;
}

export async function install(release: Release, target: string, installer: Installer): Promise<void> {
  const { cacheFolder, progress } = installer;
  try {
    await whileLocked(installer, async () => {
      if (existsSync(target)) return;
      await inStaging(cacheFolder, async (staging) => {
        const binary = await download(release, staging, installer);
        await moveIntoCache(binary, target);
      });
      progress(`Installed ${describeRelease(release)} in ${dirname(target)}`);
    });
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(
      `Could not write to the cache ${cacheFolder}: ${messageOf(error)}\nSet TFVCR_CACHE_DIR to a folder that can be written and has room.`,
    );
  }
}

/** Lets one run download at a time. The lock of a run that was killed goes stale in 10 s. */
async function whileLocked({ cacheFolder, progress }: Installer, work: () => Promise<void>): Promise<void> {
  await mkdir(cacheFolder, { recursive: true });
  // A lost lock can fail a download, but not break the cache.
  const options = { lockfilePath: join(cacheFolder, 'download.lock'), onCompromised: () => {} };
  for (let attempt = 0; ; attempt++) {
    const unlock = await lock(cacheFolder, options).catch((error: unknown) => {
      if (codeOf(error) !== 'ELOCKED') throw error;
    });
    if (unlock) return work().finally(() => unlock().catch(() => {}));
    if (attempt === 0) progress(`Waiting for another download into ${cacheFolder}`);
    await sleep(200);
  }
}

async function inStaging(cacheFolder: string, work: (staging: string) => Promise<void>): Promise<void> {
  const parent = join(cacheFolder, 'staging');
  const remove = (): void => rmSync(parent, { recursive: true, force: true, maxRetries: 3 });
  // Whatever is there was left by a run that was killed.
  await rm(parent, { recursive: true, force: true });
  await mkdir(parent);
  const cancelExitHook = onExit(remove, { alwaysLast: true });
  try {
    await work(await mkdtemp(join(parent, 'get-')));
  } finally {
    cancelExitHook();
    remove();
  }
}

/** Who may have the release, by the name that messages use, in the order in which they are tried. */
function distributorsOf(release: Release, { env, progress }: Installer): Map<string, FetchRelease> {
  const distributors = new Map<string, FetchRelease>();
  // MAMBA_EXE may also name mamba, which is another program.
  const fromVariable = env.MAMBA_EXE?.includes('micromamba') ? env.MAMBA_EXE : undefined;
  const micromamba = findOnPath('micromamba', env) ?? fromVariable;
  // conda-forge's names have no namespace, so another publisher's provider could be mistaken for HashiCorp's.
  const isOnCondaForge = release.namespace === 'hashicorp' || release.product === 'tofu' || release.condaPackage;
  if (micromamba && isOnCondaForge) distributors.set('conda-forge', condaForge(micromamba, env));
  if (!release.condaPackage) distributors.set('the official releases', officialReleases(env, progress));
  return distributors;
}

async function download(release: Release, staging: string, installer: Installer): Promise<string> {
  const failures: string[] = [];
  for (const [name, fetchRelease] of distributorsOf(release, installer)) {
    installer.progress(`Getting ${describeRelease(release)} from ${name}`);
    try {
      return await fetchRelease(release, staging);
    } catch (error) {
      if (error instanceof UsageError || codeOf(error) === 'ENOSPC') throw error;
      failures.push(`  ${name}: ${messageOf(error)}`);
    }
  }
  const heading = `Could not get ${describeRelease(release)} for ${PLATFORM}.`;
  if (release.condaPackage) throw new UsageError([heading, ...failures].join('\n'));
  const flag = release.product.startsWith(PROVIDER_PREFIX)
    ? `--provider ${release.product.slice(PROVIDER_PREFIX.length)}=PATH`
    : '--terraform PATH';
  const advice = `Check the version and the network, or give a binary with ${flag}.`;
  throw new UsageError([heading, ...failures, advice].join('\n'));
}

async function moveIntoCache(binary: string, target: string): Promise<void> {
  await chmod(binary, 0o755);
  const file = await open(binary, 'r+');
  await file.sync().finally(() => file.close());
  await mkdir(dirname(target), { recursive: true });
  await rename(binary, target);
}
