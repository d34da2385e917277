// What a page finds around it: the packed package, its variables, a stand-in for GitHub, and a provider's checkout.
import { existsSync, rmSync } from 'node:fs';
import { devNull } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../tfvcr.ts';

/** Variables that would change what a page prints, or give it real credentials. */
const WITHHELD = /^(GOOGLE_|GCLOUD_|CLOUDSDK_|ARM_|VCR_|TF_|GITHUB_|GIT_|CI$|FORCE_COLOR$|npm_config_local_prefix$)/;

export interface GitHub {
  /** The commit that the pull request is at. */
  head: string;
  env: Record<string, string>;
}

interface GitHubSupport {
  startGitHub(owner: { teardown(close: () => void): void }, head: string): Promise<GitHub>;
}

/** Builds the package, and leaves its tarball in the folder. */
export async function pack(folder: string): Promise<void> {
  await execa('npm', ['pack', '--pack-destination', folder], { cwd: ROOT });
}

/** Starts the tests' stand-in, which listens on loopback until the signal. */
export async function startGitHub(signal: AbortSignal): Promise<GitHub> {
  const support = (await import(join(ROOT, 'test/support/github.js'))) as GitHubSupport;
  return support.startGitHub({ teardown: (close) => signal.addEventListener('abort', close) }, '');
}

/** `npm install -g` installs into `prefix`. */
export function environmentOf(prefix: string, github: GitHub): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !WITHHELD.test(name));
  return {
    ...Object.fromEntries(inherited),
    ...github.env,
    PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`,
    npm_config_prefix: prefix,
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
    GIT_CONFIG_GLOBAL: devNull,
    GIT_AUTHOR_NAME: 'tfvcr',
    GIT_AUTHOR_EMAIL: 'tfvcr@example.invalid',
    GIT_COMMITTER_NAME: 'tfvcr',
    GIT_COMMITTER_EMAIL: 'tfvcr@example.invalid',
  };
}

/** Lets `work` edit a checkout, and undoes that. A copy would not do: Go's build cache goes by the folder's path. */
export async function inCheckout<T>(checkout: string, work: (folder: string) => Promise<T>): Promise<T> {
  const git = (...args: string[]) => execa('git', args, { cwd: checkout });
  const workFolder = join(checkout, '.tfvcr');
  const status = await git('status', '--porcelain', '--untracked-files=all');
  if (status.stdout !== '' || existsSync(workFolder)) {
    throw new Error(`${checkout} has uncommitted changes or a .tfvcr folder, which this script would remove.`);
  }
  try {
    return await work(checkout);
  } finally {
    await git('checkout', '.');
    await git('clean', '-fd');
    rmSync(workFolder, { recursive: true, force: true });
  }
}
