// A work tree and the commit that its change starts from.
import { copyFileSync, existsSync, mkdtempSync, realpathSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { UsageError } from '../../model/errors.ts';

export interface Repository {
  /** Absolute, with no symbolic link in it. It may be a folder inside the work tree. */
  folder: string;
  /** The merge base, so that commits that the base branch gained later do not count as part of the change. */
  base: string;
  head: string;
  /** Where the base was given as a tag: that tag's commit. A release may have commits that the merge base lacks. */
  release?: string;
  /** Runs git in `folder`. Undefined where git answers "no" with the exit code 1. */
  git(...args: string[]): Promise<string | undefined>;
}

export async function openRepository(path: string, ref = 'HEAD'): Promise<Repository> {
  const folder = requireFolder(path);
  const git: Repository['git'] = async (...args) => {
    const start = (env?: Record<string, string>) =>
      execa('git', ['--no-optional-locks', ...args], { cwd: folder, env, reject: false });
    const run = await (args[0] === 'diff' ? withCopyOfIndex(index, start) : start());
    if (run.exitCode === 0) return run.stdout;
    if (run.exitCode === 1) return undefined;
    const cause =
      run.code === 'ENOENT' ? 'git is not installed' : run.stderr.replace(/^fatal: /, '') || run.shortMessage;
    throw new UsageError(`--repo ${path}: ${cause}`);
  };
  const commitOf = (name: string): Promise<string | undefined> =>
    git('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);

  await git('rev-parse', '--show-toplevel');
  const index = resolve(folder, (await git('rev-parse', '--git-path', 'index')) ?? '');
  const [head, base] = await Promise.all([commitOf('HEAD'), commitOf(ref)]);
  if (!head) throw new UsageError(`--repo ${path}: the repository has no commit yet`);
  if (!base) throw new UsageError(`--base ${ref}: ${path} has no such commit, branch or tag. It may need a git fetch`);
  const isTag = (
    await git('rev-parse', '--symbolic-full-name', '--verify', '--quiet', '--end-of-options', ref)
  )?.startsWith('refs/tags/');
  // A shallow clone may lack the merge base. The base itself is then the best guess.
  return { folder, base: (await git('merge-base', base, head)) ?? base, head, release: isTag ? base : undefined, git };
}

/** `git diff` writes the times of touched files to the index, whatever `--no-optional-locks` says. */
async function withCopyOfIndex<T>(index: string, work: (env: Record<string, string>) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'tfvcr-'));
  const copy = join(folder, 'index');
  try {
    if (existsSync(index)) {
      // git compares the content of a file that is no older than the index, so the copy must not look newer.
      const seconds = Math.floor(statSync(index).mtimeMs / 1000);
      copyFileSync(index, copy);
      utimesSync(copy, seconds, seconds);
    }
    return await work({ GIT_INDEX_FILE: copy });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The root of the work tree. */
export const topOf = async ({ folder, git }: Repository): Promise<string> =>
  resolve(folder, (await git('rev-parse', '--show-cdup')) ?? '');

/** Writes the whole work tree of the base into a folder. The checkout and its index stay as they are. */
export async function checkOutBase(repository: Repository, into: string): Promise<void> {
  const cwd = await topOf(repository);
  await withCopyOfIndex('', async (env) => {
    const git = execa({ cwd, env });
    await git('git', ['-c', 'core.sparseCheckout=false', 'read-tree', repository.base]);
    await git('git', ['checkout-index', '--all', `--prefix=${into}/`]);
  });
}

function requireFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new UsageError(`--repo ${path}: there is no such folder`);
}
