// A work tree and the commit that its change starts from.
import { realpathSync, statSync } from 'node:fs';
import { execa } from 'execa';
import { UsageError } from '../../model/errors.ts';

export interface Repository {
  /** Absolute, with no symbolic link in it. It may be a folder inside the work tree. */
  folder: string;
  /** The merge base, so that commits that the base branch gained later do not count as part of the change. */
  base: string;
  head: string;
  /** Runs git in `folder`. Undefined where git answers "no" with the exit code 1. */
  git(...args: string[]): Promise<string | undefined>;
}

export async function openRepository(path: string, ref = 'HEAD'): Promise<Repository> {
  const folder = requireFolder(path);
  const git: Repository['git'] = async (...args) => {
    const run = await execa('git', ['--no-optional-locks', ...args], { cwd: folder, reject: false });
    if (run.exitCode === 0) return run.stdout;
    if (run.exitCode === 1) return undefined;
    const cause =
      run.code === 'ENOENT' ? 'git is not installed' : run.stderr.replace(/^fatal: /, '') || run.shortMessage;
    throw new UsageError(`--repo ${path}: ${cause}`);
  };
  const commitOf = (name: string): Promise<string | undefined> =>
    git('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);

  await git('rev-parse', '--show-toplevel');
  const [head, base] = await Promise.all([commitOf('HEAD'), commitOf(ref)]);
  if (!head) throw new UsageError(`--repo ${path}: the repository has no commit yet`);
  if (!base) throw new UsageError(`--base ${ref}: ${path} has no such commit, branch or tag. It may need a git fetch`);
  // A shallow clone may lack the merge base. The base itself is then the best guess.
  return { folder, base: (await git('merge-base', base, head)) ?? base, head, git };
}

export function requireFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new UsageError(`--repo ${path}: there is no such folder`);
}
