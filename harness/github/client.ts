// An Octokit that waits out rate limits, and the words for what GitHub refuses.
import { type ThrottlingOptions, throttling } from '@octokit/plugin-throttling';
import { Octokit } from '@octokit/rest';
import type { Environment } from '../model/environment.ts';
import { UsageError } from '../model/errors.ts';
import { readPackageVersion } from '../text/package-version.ts';

export interface GitHub {
  api: Octokit;
  repository: { owner: string; repo: string };
  /** Tells the user what is going on. */
  say(message: string): void;
}

interface RequestFailure extends Error {
  status: number;
  request: { method: string; url: string };
  /** Absent where GitHub was not reached. */
  response?: object;
}

const MAX_RETRIES = 5;
/** A little over an hour, which is how often GitHub resets its primary rate limit. */
const LONGEST_WAIT_SECONDS = 3660;
const REQUEST_TIMEOUT_MS = 60_000;

export const isRequestFailure = (error: unknown): error is RequestFailure =>
  error instanceof Error && error.name === 'HttpError';

/** The plugin's settings for time. By default it keeps writes 1 s apart and new comments 3 s, as GitHub advises. */
type Pacing = Pick<ThrottlingOptions, 'write' | 'notifications' | 'retryAfterBaseValue'>;

const ThrottledOctokit = Octokit.plugin(throttling);

/** Each attempt has its own time limit, so that a wait for a rate limit does not use it up. */
const fetchWithTimeout: typeof fetch = (url, init) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });

export function connectToGitHub(env: Environment, say: GitHub['say'], pacing: Pacing = {}): GitHub {
  const token = env.GITHUB_TOKEN?.trim();
  if (!token) throw new UsageError('GITHUB_TOKEN is not set. It must hold a token that may comment and set statuses.');
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(env.GITHUB_REPOSITORY?.trim() ?? '') ?? [];
  if (!owner || !repo) throw new UsageError('GITHUB_REPOSITORY must be set to OWNER/NAME.');
  const baseUrl = env.GITHUB_API_URL?.trim().replace(/\/+$/, '') || 'https://api.github.com';
  if (!/^https?:\/\/./.test(baseUrl)) throw new UsageError(`GITHUB_API_URL is not an http(s) address: ${baseUrl}`);

  // The plugin swallows what its handlers throw. So the handler notes the wait that it refused, and a hook throws.
  const refusedWaits = new WeakMap<object, number>();
  function shouldRetry(seconds: number, request: object, _api: unknown, retries: number): boolean {
    if (retries >= MAX_RETRIES || seconds > LONGEST_WAIT_SECONDS) {
      refusedWaits.set(request, seconds);
      return false;
    }
    say(`GitHub's rate limit is reached: waiting ${seconds} s.`);
    return true;
  }

  const quiet = (): void => {};
  const api = new ThrottledOctokit({
    auth: token,
    baseUrl,
    userAgent: `tfvcr/${readPackageVersion()}`,
    log: { debug: quiet, info: quiet, warn: say, error: quiet },
    request: { fetch: fetchWithTimeout },
    throttle: { ...pacing, onRateLimit: shouldRetry, onSecondaryRateLimit: shouldRetry },
  });
  api.hook.error('request', (error, request) => {
    const seconds = refusedWaits.get(request);
    if (seconds === undefined) throw error;
    throw new UsageError(`GitHub's rate limit has not lifted. Try again in ${seconds} s or later.`);
  });
  return { api, repository: { owner, repo }, say };
}

const ADVICE: Record<number, string> = {
  401: 'GITHUB_TOKEN is wrong or has expired.',
  403:
    'The token may not do this. In a pull request from a fork, GITHUB_TOKEN is read-only whatever the workflow asks ' +
    'for: post from a second workflow, on workflow_run (see docs/pull-requests.md). Elsewhere, give the job the permissions ' +
    '"pull-requests: write" and "statuses: write".',
  404: 'Check the number of the pull request, GITHUB_REPOSITORY, and that the token can see that repository.',
};

/** Turns a failed request into a UsageError with advice. Any other error is returned unchanged. */
export function explainFailure(error: unknown): unknown {
  if (error instanceof Error && error.name === 'TimeoutError') return new UsageError('GitHub did not answer in time.');
  if (!isRequestFailure(error)) return error;
  const { status, message, request, response } = error;
  const what = `${request.method} ${request.url}`;
  if (!response) return new UsageError(`Could not reach GitHub (${what}): ${message}`);
  return new UsageError(`GitHub answered ${status} to ${what}: ${message}\n${ADVICE[status] ?? ''}`.trimEnd());
}
