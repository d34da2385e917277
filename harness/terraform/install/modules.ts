// Downloads a remote module into the cache, once. Terraform does it, with the user's own git and registry access.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../model/environment.ts';
import { TestFailure } from '../../model/errors.ts';
import { errorsIn } from '../errors.ts';
import type { Janitor } from '../janitor.ts';
import { installedModules } from '../modules.ts';
import { spawnTerraform } from '../process.ts';
import type { TerraformProgram } from './programs.ts';

export interface ModuleDownloadOptions {
  terraform: TerraformProgram;
  cacheFolder: string;
  env: Environment;
  signal: AbortSignal;
  janitor: Janitor;
}

const KEY = 'wanted';

/** Gives the module's folder. A version constraint or a branch is resolved only the first time. */
export async function downloadModule(
  source: string,
  version: string | undefined,
  { terraform, cacheFolder, env, signal, janitor }: ModuleDownloadOptions,
): Promise<string> {
  const digest = createHash('sha256')
    .update(JSON.stringify([source, version]))
    .digest('hex');
  const entry = join(cacheFolder, 'modules', digest.slice(0, 32));
  const cached = installedModules(entry).get(KEY);
  if (cached) return cached;

  mkdirSync(join(cacheFolder, 'modules'), { recursive: true });
  const cwd = mkdtempSync(`${entry}.`);
  try {
    writeFileSync(join(cwd, 'main.tf.json'), JSON.stringify({ module: { [KEY]: { source, version } } }));
    const own = { ...env, CHECKPOINT_DISABLE: '1', GIT_TERMINAL_PROMPT: '0', TF_DATA_DIR: undefined };
    const args = ['get', '-no-color'];
    const output = await spawnTerraform({ binary: terraform.path, args, cwd, env: own, signal, graceMs: 0, janitor });
    signal.throwIfAborted();
    // What fails may be a module that this one calls, for which the config has a folder.
    if (!installedModules(cwd).has(KEY)) throw notDownloaded(source, errorsIn(output)[0]?.text ?? '');
    // Another test may have been faster.
    if (!existsSync(entry)) renameSync(cwd, entry);
    return installedModules(entry).get(KEY) ?? entry;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function notDownloaded(source: string, cause: string): TestFailure {
  const advice = 'To use a folder in its place, add it to "modules" in tfvcr.config.ts.';
  const message = `the module ${source} could not be downloaded. ${advice}\n${cause}`;
  // A source may have a token in it.
  return new TestFailure('terraform', message.replace(/(:\/\/)[^/@\s]+@|(\bsshkey=)[^&\s"]+/g, '$1$2'));
}
