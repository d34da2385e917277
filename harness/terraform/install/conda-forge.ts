// Gets a release from conda-forge with the user's micromamba, which verifies the package's checksum.
import { readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Environment } from '../../model/environment.ts';
import { UsageError } from '../../model/errors.ts';
import { type FetchRelease, isBinaryOf } from './release.ts';

const TIMEOUT_MS = 20 * 60_000;

export function condaForge(micromamba: string, env: Environment): FetchRelease {
  return async ({ product, version, condaPackage }, staging) => {
    const prefix = join(staging, 'prefix');
    // micromamba gets its own package cache. The user's would keep a second copy, or a broken one after an interrupt.
    const mambaEnv = { ...env, CONDA_PKGS_DIRS: join(staging, 'packages'), MAMBA_ROOT_PREFIX: join(staging, 'root') };
    const run = execa({ env: mambaEnv, extendEnv: false, reject: false, stdin: 'ignore', timeout: TIMEOUT_MS });
    const spec = `${condaPackage ?? (product === 'tofu' ? 'opentofu' : product)}==${version}`;
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    const created = await run(micromamba, ['create', '--yes', '--prefix', prefix, ...channel, '--no-deps', spec]);
    if (created.signal === 'SIGINT' || created.signal === 'SIGTERM' || /interrupt/i.test(created.stderr)) {
      throw new UsageError(`The download of ${product} ${version} was stopped. Run the command again.`);
    }
    if (created.failed) throw new Error(explain(created.stderr) || created.shortMessage);

    // Old builds keep the binary in other folders than new ones.
    const found = (await readdir(prefix, { recursive: true, withFileTypes: true })).find(
      (entry) => entry.isFile() && isBinaryOf(product, entry.name),
    );
    const binary = join(staging, product);
    if (found) await rename(join(found.parentPath, found.name), binary);
    // This takes the prefix off the user's list of environments.
    await run(micromamba, ['env', 'remove', '--yes', '--prefix', prefix]);
    if (!found) throw new Error(`the package ${spec} holds no ${product}`);
    return binary;
  };
}

function explain(stderr: string): string {
  if (/does not exist|nothing provides/.test(stderr) && !/not loaded|Download error/i.test(stderr)) {
    return 'it has no such version';
  }
  return stderr.trim().split('\n').slice(0, 4).join('\n    ');
}
