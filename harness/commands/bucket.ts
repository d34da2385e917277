// From VCR_PATH, the pull request and the user's credentials to a bucket of cassettes.
import { join } from 'node:path';
import { type BucketAddress, parseBucketAddress, parseEmulatorHost } from '../cassette/bucket/address.ts';
import type { Connection, Identity } from '../cassette/bucket/connect.ts';
import { BucketStore } from '../cassette/bucket/store.ts';
import { credentialTexts } from '../clouds/google/credentials.ts';
import { readJob } from '../github/actions.ts';
import type { Environment } from '../model/environment.ts';
import { UsageError } from '../model/errors.ts';
import { cacheFolderOf } from '../terraform/install/cache.ts';
import { isJsonObject, parseJson } from '../text/json.ts';
import type { Caller } from './caller.ts';

export interface BucketChoice {
  /** A number, or `none` for main. */
  pr?: string;
  /** In place of VCR_PATH. */
  cassettes?: string;
}

/** What the flag or the variable says. Undefined where both leave it to GitHub Actions. */
export const namedPullRequest = ({ pr }: BucketChoice, env: Environment): string | undefined =>
  pr?.trim() ?? (env.VCR_PR?.trim() || undefined);

function pullRequestOf(options: BucketChoice, env: Environment): number | undefined {
  const named = namedPullRequest(options, env);
  if (named === undefined) return readJob(env).pull?.number;
  if (named.toLowerCase() === 'none') return undefined;
  const digits = /^#?([1-9]\d{0,9})$/.exec(named)?.[1];
  if (digits !== undefined) return Number(digits);
  const given = options.pr === undefined ? 'VCR_PR' : '--pr';
  throw new UsageError(`${given} is "${named}", but it takes the number of a pull request, or none.`);
}

/** The credentials that the google provider would take first. The metadata server is asked only where it is named. */
export function identityOf(env: Environment): Identity {
  const token = env.GOOGLE_OAUTH_ACCESS_TOKEN?.trim();
  if (token) return { kind: 'token', token };
  const [text] = credentialTexts(env);
  if (text === undefined) return { kind: env.GCE_METADATA_HOST ? 'machine' : 'anonymous' };
  const key = parseJson(text);
  if (isJsonObject(key)) return { kind: 'key', key };
  throw new UsageError(
    'cannot sign in to the bucket: GOOGLE_CREDENTIALS or GOOGLE_APPLICATION_CREDENTIALS names no file of JSON credentials.',
  );
}

/** An emulator is never sent credentials. */
function connectionOf(env: Environment): Connection {
  const endpoint = parseEmulatorHost(env.STORAGE_EMULATOR_HOST);
  return { endpoint, identity: endpoint ? { kind: 'anonymous' } : identityOf(env) };
}

export const storeAt = (address: BucketAddress, pullRequest: number | undefined, { root, env }: Caller): BucketStore =>
  new BucketStore({
    address,
    pullRequest,
    cacheFolder: join(cacheFolderOf(env, root), 'cassettes'),
    connection: () => connectionOf(env),
  });

/** Undefined where the cassettes are in a folder. It sends no request. */
export function bucketOf(options: BucketChoice, caller: Caller): BucketStore | undefined {
  const given = options.cassettes ? '--cassettes' : 'VCR_PATH';
  const address = parseBucketAddress(options.cassettes || (caller.env.VCR_PATH ?? ''), given);
  if (address) return storeAt(address, pullRequestOf(options, caller.env), caller);
  if (options.pr === undefined) return undefined;
  throw new UsageError('--pr chooses among the cassettes of a bucket. Set VCR_PATH=gs://BUCKET/PREFIX.');
}
