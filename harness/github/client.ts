// An Octokit that waits out rate limits, and the words for what GitHub refuses.
import { setTimeout } from 'node:timers/promises';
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
  response?: { headers: Record<string, string | undefined> };
}

const MOST_RETRIES = 5;
/** The primary limit is reset every hour. */
const LONGEST_WAIT_SECONDS = 3660;
const REQUEST_TIMEOUT_MS = 60_000;

export const isRequestFailure = (error: unknown): error is RequestFailure =>
  error instanceof Error && error.name === 'HttpError';

export function connectToGitHub(env: Environment, say: GitHub['say']): GitHub {
  const token = env.GITHUB_TOKEN?.trim();
  if (!token) throw new UsageError('GITHUB_TOKEN is not set. It must hold a token that may comment and set statuses.');
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(env.GITHUB_REPOSITORY?.trim() ?? '') ?? [];
  if (!owner || !repo) throw new UsageError('GITHUB_REPOSITORY must be set to OWNER/NAME.');
  const baseUrl = env.GITHUB_API_URL?.trim().replace(/\/+$/, '') || 'https://api.github.com';
  if (!/^https?:\/\/./.test(baseUrl)) throw new UsageError(`GITHUB_API_URL is not an http(s) address: ${baseUrl}`);

  const quiet = (): void => {};
  const log = { debug: quiet, info: quiet, warn: say, error: quiet };
  const api = new Octokit({ auth: token, baseUrl, userAgent: `tfvcr/${readPackageVersion()}`, log });
  api.hook.wrap('request', async (request, options) => {
    for (let retries = 0; ; retries++) {
      try {
        options.request = { ...options.request, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
        return await request(options);
      } catch (error) {
        const seconds = isRequestFailure(error) ? secondsToWait(error, retries) : undefined;
        if (seconds === undefined) throw error;
        if (retries === MOST_RETRIES || seconds > LONGEST_WAIT_SECONDS) {
          throw new UsageError(`GitHub's rate limit has not lifted. Try again in ${seconds} s or later.`);
        }
        say(`GitHub's rate limit is reached: waiting ${seconds} s.`);
        await setTimeout(seconds * 1000);
      }
    }
  });
  return { api, repository: { owner, repo }, say };
}

/** By the rules of GitHub's page "Rate limits for the REST API". Undefined where the answer is no rate limit. */
export function secondsToWait({ status, message, response }: RequestFailure, retries: number): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const headers = response?.headers ?? {};
  const retryAfter = Number(headers['retry-after']);
  if (retryAfter >= 0) return retryAfter;
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0) {
    // By GitHub's clock where it is given: this machine's may be off.
    const now = Date.parse(headers.date ?? '') || Date.now();
    return Math.max(1, Math.ceil(reset - now / 1000));
  }
  return status === 429 || /rate limit/i.test(message) ? 60 * 2 ** retries : undefined;
}

const ADVICE: Record<number, string> = {
  401: 'GITHUB_TOKEN is wrong or has expired.',
  403:
    'The token may not do this. In a pull request from a fork, GITHUB_TOKEN is read-only whatever the workflow asks ' +
    'for: post from a second workflow, on workflow_run (see docs/github.md). Elsewhere, give the job the permissions ' +
    '"pull-requests: write" and "statuses: write".',
  404: 'Check the number of the pull request, GITHUB_REPOSITORY, and that the token can see that repository.',
};

/** A UsageError for what went wrong with GitHub; any other error as it is. */
export function explainFailure(error: unknown): unknown {
  if (error instanceof Error && error.name === 'TimeoutError') return new UsageError('GitHub did not answer in time.');
  if (!isRequestFailure(error)) return error;
  const { status, message, request, response } = error;
  const what = `${request.method} ${request.url}`;
  if (!response) return new UsageError(`Could not reach GitHub (${what}): ${message}`);
  return new UsageError(`GitHub answered ${status} to ${what}: ${message}\n${ADVICE[status] ?? ''}`.trimEnd());
}
