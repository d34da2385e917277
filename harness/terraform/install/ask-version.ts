// Asks a binary whether it is Terraform or OpenTofu, and which version.
import { execa } from 'execa';
import type { Environment } from '../../model/environment.ts';
import { UsageError } from '../../model/errors.ts';
import { inCleanHome } from '../environment.ts';

/** Returns the binary's own words, such as `Terraform v1.15.5` or `OpenTofu v1.11.5`. */
export function askVersion(path: string, env: Environment): Promise<string> {
  return inCleanHome(env, async (home, cleanEnv) => {
    const run = execa({ cwd: home, env: cleanEnv, extendEnv: false, reject: false, stdin: 'ignore', timeout: 60_000 });
    const { stdout, stderr, shortMessage } = await run(path, ['version']);
    const banner = /^(Terraform|OpenTofu) v\d\S*/m.exec(stdout ?? '')?.[0];
    if (banner) return banner;
    const said = (stderr || stdout || shortMessage || 'nothing').split('\n')[0];
    throw new UsageError(
      `${path} is not Terraform or OpenTofu: asked for its version, it says ${said}\nGive --terraform a version, or the binary itself rather than a version manager's shim.`,
    );
  });
}
