// A bucket as a store of cassettes. A pull request's layer lies over main's, and takes all that its runs record:
//
//   PREFIX/container/NodePool_basic.har            main
//   PREFIX/pulls/12/container/NodePool_basic.har   pull request 12
import { posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import pLimit from 'p-limit';
import { messageOf } from '../../model/errors.ts';
import type { TestId } from '../../model/test-id.ts';
import { decodeText } from '../../text/file.ts';
import { formatHar, parseHar, UnreadableCassette } from '../har.ts';
import {
  type CassetteStore,
  type Claims,
  claimsIn,
  MAX_CASSETTE_BYTES,
  recordingIdOf,
  SIGN_OF_CLOUD,
  TOO_LARGE,
} from '../store.ts';
import type { BucketAddress } from './address.ts';
import { CassetteCache } from './cache.ts';
import { BucketClient, isTrouble, type StoredObject } from './client.ts';
import type { Connection } from './connect.ts';
import { claimsOnLabels, labelOfBase, labelsOf } from './labels.ts';
import { Layer } from './layer.ts';

type Har = ReturnType<typeof parseHar>;

export interface BucketOptions {
  address: BucketAddress;
  pullRequest: number | undefined;
  cacheFolder: string;
  connection(): Connection;
}

const DOWNLOADS_AT_ONCE = 8;
const DOWNLOAD_ATTEMPTS = 3;

function textIn(bytes: Buffer, { isGzipped }: StoredObject): string {
  try {
    return decodeText(isGzipped ? gunzipSync(bytes, { maxOutputLength: MAX_CASSETTE_BYTES }) : bytes);
  } catch (error) {
    throw new UnreadableCassette(`cannot be unpacked: ${messageOf(error)}`);
  }
}

/** Replaying a test says why its cassette cannot be read. Trouble with the bucket is passed on. */
function unlessUnreadable(error: unknown): undefined {
  if (!(error instanceof UnreadableCassette)) throw error;
}

export class BucketStore implements CassetteStore {
  readonly pullRequest: number | undefined;
  readonly main: Layer;
  /** The layer that recordings go to: the pull request's, or else main. */
  readonly top: Layer;
  readonly #client: BucketClient;
  readonly #cache: CassetteCache;
  /** The layer in which each cassette was last found or saved, for `pathOf`, which cannot wait for the bucket. */
  readonly #homes = new Map<string, Layer>();

  constructor({ address, pullRequest, cacheFolder, connection }: BucketOptions) {
    this.pullRequest = pullRequest;
    this.#client = new BucketClient(address.bucket, connection);
    this.main = new Layer(this.#client, address.path);
    const ownPath = posix.join(address.path, 'pulls', String(pullRequest));
    this.top = pullRequest === undefined ? this.main : new Layer(this.#client, ownPath);
    this.#cache = new CassetteCache(cacheFolder, this.main.url);
  }

  async onFindRecording(recordingId: string): Promise<Har | null> {
    const text = await this.textOf(recordingId);
    return text === undefined ? null : parseHar(text);
  }

  async onSaveRecording(recordingId: string, har: Har): Promise<void> {
    const text = formatHar(har);
    const bytes = Buffer.from(text);
    if (bytes.length > MAX_CASSETTE_BYTES) throw new Error(`it ${TOO_LARGE}`);
    const base = this.top === this.main ? {} : labelOfBase(await this.main.find(recordingId));
    await this.top.save(recordingId, bytes, { ...labelsOf(text), ...base });
    this.#homes.set(recordingId, this.top);
    await this.#cache.write(recordingId, bytes);
  }

  onDeleteRecording(recordingId: string): Promise<void> {
    return this.top.delete(recordingId);
  }

  pathOf(test: TestId): string {
    return this.urlOf(recordingIdOf(test));
  }

  async sizeOf(test: TestId): Promise<number | undefined> {
    return (await this.#find(recordingIdOf(test)))?.size;
  }

  claimsOf(test: TestId): Promise<Claims | undefined> {
    return this.#claimsOf(recordingIdOf(test));
  }

  /** Of main's cassette, even where the pull request's hides it. */
  claimsOnMain(test: TestId): Promise<Claims | undefined> {
    return this.#claimsOf(recordingIdOf(test), this.main);
  }

  async mayBeFromCloud(test: TestId): Promise<boolean> {
    const text = await this.textOf(recordingIdOf(test)).catch(unlessUnreadable);
    return SIGN_OF_CLOUD.test(text ?? '');
  }

  /** Of the cassette that was found, or else of the place where it would be saved. */
  urlOf(recordingId: string): string {
    return (this.#homes.get(recordingId) ?? this.top).urlOf(recordingId);
  }

  /** The recording ids of the pull request's own cassettes. */
  async ownIds(): Promise<string[]> {
    return this.top === this.main ? [] : this.top.ids();
  }

  /** Fills the cache, so that trouble with the bucket ends a run before any test has begun. */
  async fetch(recordingIds: readonly string[]): Promise<void> {
    const limit = pLimit(DOWNLOADS_AT_ONCE);
    const fetchOne = async (recordingId: string): Promise<void> => {
      await this.textOf(recordingId).catch(unlessUnreadable);
    };
    try {
      await Promise.all(recordingIds.map((recordingId) => limit(fetchOne, recordingId)));
    } finally {
      limit.clearQueue();
    }
  }

  /** From `layer`, or else from the uppermost that has it. Undefined only where the bucket says that there is none. */
  async textOf(recordingId: string, layer?: Layer): Promise<string | undefined> {
    for (let attempt = 1; ; attempt++) {
      const object = await this.#find(recordingId, layer);
      if (object === undefined) return undefined;
      try {
        return await this.#read(recordingId, object);
      } catch (error) {
        if (!isTrouble(error, 'changed') || attempt === DOWNLOAD_ATTEMPTS) throw error;
      }
      for (const it of new Set([this.top, this.main])) await it.refresh(recordingId);
    }
  }

  async #claimsOf(recordingId: string, layer?: Layer): Promise<Claims | undefined> {
    const object = await this.#find(recordingId, layer);
    if (object === undefined) return undefined;
    return claimsOnLabels(object) ?? claimsIn((await this.textOf(recordingId, layer).catch(unlessUnreadable)) ?? '');
  }

  /** The pull request's layer is asked first, so a cassette that is being promoted is seen in one layer or the other. */
  async #find(recordingId: string, only?: Layer): Promise<StoredObject | undefined> {
    if (only) return only.find(recordingId);
    for (const layer of [this.top, this.main]) {
      const object = await layer.find(recordingId);
      if (object === undefined) continue;
      this.#homes.set(recordingId, layer);
      return object;
    }
    return undefined;
  }

  async #read(recordingId: string, object: StoredObject): Promise<string> {
    if (object.size > MAX_CASSETTE_BYTES) throw new UnreadableCassette(TOO_LARGE);
    const cached = await this.#cache.read(recordingId, object);
    if (cached) return textIn(cached, object);
    const bytes = await this.#client.download(object);
    await this.#cache.write(recordingId, bytes);
    return textIn(bytes, object);
  }
}
