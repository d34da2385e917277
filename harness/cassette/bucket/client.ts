// The four things that tfvcr asks of a bucket, each with a checksum or a precondition, and their errors in plain words.
import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import type { Bucket, FileMetadata, Storage } from '@google-cloud/storage';
import { codeOf, messageOf, UsageError } from '../../model/errors.ts';
import { type Json, parseJson, stringAt } from '../../text/json.ts';
import { ANSWER_TIMEOUT_MS, type Connection, connect } from './connect.ts';

/** One version of an object, as the bucket describes it. */
export interface StoredObject {
  name: string;
  generation: string;
  size: number;
  /** MD5, or CRC32C for an object that was uploaded in parts and so has none. Both are in base64. */
  checksum: { kind: 'md5' | 'crc32c'; value: string };
  isGzipped: boolean;
  /** Its custom metadata. */
  labels: Record<string, string | undefined>;
}

/** `changed`: the object is no longer the version that was seen. `denied`: this identity may not do that. */
type Trouble = 'changed' | 'denied' | 'other';

class BucketError extends UsageError {
  readonly trouble: Trouble;

  constructor(trouble: Trouble, message: string) {
    super(message);
    this.trouble = trouble;
  }
}

export const isTrouble = (error: unknown, trouble: Trouble): boolean =>
  error instanceof BucketError && error.trouble === trouble;

/** As a precondition, it says that there must be no such object yet. */
const NO_GENERATION = '0';
const UPLOAD_TIMEOUT_MS = 300_000;
const STATUS = { unauthenticated: 401, forbidden: 403, notFound: 404, preconditionFailed: 412 };

const md5Of = (bytes: Buffer): string => createHash('md5').update(bytes).digest('base64');

export async function hasChecksumOf({ checksum }: StoredObject, bytes: Buffer): Promise<boolean> {
  if (checksum.kind === 'md5') return md5Of(bytes) === checksum.value;
  const { CRC32C } = await import('@google-cloud/storage');
  const crc = new CRC32C();
  crc.update(bytes);
  return crc.validate(checksum.value);
}

function storedObjectOf(metadata: FileMetadata): StoredObject {
  const { name = '', md5Hash, crc32c = '' } = metadata;
  const labels = Object.entries(metadata.metadata ?? {}).map(([key, value]) => [key, String(value)]);
  return {
    name,
    generation: String(metadata.generation),
    size: Number(metadata.size),
    checksum: md5Hash ? { kind: 'md5', value: md5Hash } : { kind: 'crc32c', value: crc32c },
    isGzipped: metadata.contentEncoding === 'gzip',
    labels: Object.fromEntries(labels),
  };
}

/** The library takes any page with the status 200, such as a login page, for an empty listing. */
const isListing = (answer: unknown): boolean => stringAt(answer as Json, 'kind')?.startsWith('storage#') ?? false;

/** The library gives the whole body of a refused download as its message. */
function causeOf(error: unknown): string {
  const message = messageOf(error);
  const [firstLine = ''] = (stringAt(parseJson(message), 'error', 'message') ?? message).trim().split('\n');
  const status = codeOf(error);
  return [typeof status === 'number' ? `HTTP ${status}` : '', firstLine].filter(Boolean).join(': ');
}

/** The library's stream neither ends nor fails when its connection is cut, so silence counts as failure. */
async function bytesOf(download: Readable): Promise<Buffer> {
  const silence = setTimeout(() => download.destroy(new Error('the download has stalled')), ANSWER_TIMEOUT_MS);
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of download) {
      chunks.push(chunk);
      silence.refresh();
    }
  } finally {
    clearTimeout(silence);
  }
  return Buffer.concat(chunks);
}

export class BucketClient {
  readonly #name: string;
  readonly #connection: () => Connection;
  #storage?: Promise<Storage>;

  /** Nothing is loaded, and `connection` is not called, before the first request. */
  constructor(name: string, connection: () => Connection) {
    this.#name = name;
    this.#connection = connection;
  }

  urlOf(name: string): string {
    return `gs://${this.#name}/${name}`;
  }

  async list(prefix: string): Promise<StoredObject[]> {
    const bucket = await this.#bucket();
    try {
      const [files, , answer] = await bucket.getFiles({ prefix });
      if (!isListing(answer)) throw new Error('the answer is not from a storage server');
      return files.map(({ metadata }) => storedObjectOf(metadata));
    } catch (error) {
      throw this.#explain(error, 'list', prefix);
    }
  }

  /** The bytes as they are stored, which have the checksum of this version. */
  async download(object: StoredObject): Promise<Buffer> {
    const file = (await this.#bucket()).file(object.name);
    let bytes: Buffer;
    try {
      bytes = await bytesOf(file.createReadStream({ validation: false, decompress: false }));
    } catch (error) {
      if (codeOf(error) === STATUS.notFound) throw this.#changed(object.name);
      throw this.#explain(error, 'read', object.name);
    }
    if (await hasChecksumOf(object, bytes)) return bytes;
    const cause = 'its checksum is wrong, so it was damaged on the way or has just been replaced';
    throw new BucketError('changed', `cannot read ${this.urlOf(object.name)}: ${cause}.`);
  }

  /** Replaces `seen` and no other version. The bucket takes all of the bytes, with their checksum, or none. */
  async upload(
    name: string,
    bytes: Buffer,
    labels: Record<string, string>,
    seen: StoredObject | undefined,
  ): Promise<StoredObject> {
    const file = (await this.#bucket()).file(name);
    // The client's short timeout would override one in the options of `save`.
    file.interceptors.push({ request: (options) => ({ uri: '', ...options, timeout: UPLOAD_TIMEOUT_MS }) });
    try {
      await file.save(bytes, {
        resumable: false,
        // The library's own check comes after the old object is replaced, and then deletes the new one.
        validation: false,
        metadata: {
          md5Hash: md5Of(bytes),
          contentType: 'application/json',
          cacheControl: 'no-store',
          metadata: labels,
        },
        preconditionOpts: { ifGenerationMatch: seen?.generation ?? NO_GENERATION },
      });
      return storedObjectOf(file.metadata);
    } catch (error) {
      if (codeOf(error) !== STATUS.preconditionFailed) throw this.#explain(error, 'write', name);
    }
    // Where only the answer to an upload is lost, the library's next try is refused because of the first.
    const current = (await this.list(name)).find((it) => it.name === name);
    if (current && (await hasChecksumOf(current, bytes))) return current;
    throw this.#changed(name);
  }

  /** Deletes this version and no other. */
  async delete({ name, generation }: StoredObject): Promise<void> {
    const file = (await this.#bucket()).file(name);
    try {
      await file.delete({ ifGenerationMatch: generation, ignoreNotFound: true });
    } catch (error) {
      throw codeOf(error) === STATUS.preconditionFailed ? this.#changed(name) : this.#explain(error, 'delete', name);
    }
  }

  async #bucket(): Promise<Bucket> {
    this.#storage ??= connect(this.#connection());
    return (await this.#storage).bucket(this.#name);
  }

  #changed(name: string): BucketError {
    return new BucketError('changed', `another run has changed ${this.urlOf(name)} since this one began.`);
  }

  #explain(error: unknown, verb: 'list' | 'read' | 'write' | 'delete', name: string): BucketError {
    const { endpoint, identity } = this.#connection();
    const place = endpoint ? `${this.urlOf(name)} at ${endpoint}` : this.urlOf(name);
    const status = codeOf(error);
    if (status === STATUS.notFound)
      return new BucketError('other', `cannot ${verb} ${place}: there is no such bucket.`);
    const message = `cannot ${verb} ${place}: ${causeOf(error)}`;
    if (status !== STATUS.unauthenticated && status !== STATUS.forbidden) return new BucketError('other', message);

    const role = verb === 'list' || verb === 'read' ? 'roles/storage.objectViewer' : 'roles/storage.objectUser';
    const advice = [`That takes ${role} on the bucket.`];
    if (identity.kind === 'anonymous' && !endpoint) {
      advice.push(
        'No credentials were found: set GOOGLE_APPLICATION_CREDENTIALS, or run `gcloud auth application-default login`.',
      );
    }
    return new BucketError('denied', `${message}\n${advice.join(' ')}`);
  }
}
