// Local copies of a bucket's cassettes. A copy is used only where it has the checksum that the bucket gave in this run.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeCassetteFile } from '../store.ts';
import { hasChecksumOf, type StoredObject } from './client.ts';

/** One file for each test, whichever layer it came from, so that the cache does not grow with the pull requests. */
export class CassetteCache {
  readonly #folder: string;
  readonly #bucketUrl: string;

  constructor(folder: string, bucketUrl: string) {
    this.#folder = folder;
    this.#bucketUrl = bucketUrl;
  }

  async read(recordingId: string, object: StoredObject): Promise<Buffer | undefined> {
    const bytes = await readFile(this.#fileOf(recordingId)).catch(() => undefined);
    return bytes && (await hasChecksumOf(object, bytes)) ? bytes : undefined;
  }

  /** A cache that is read-only or full costs time, and nothing else. */
  async write(recordingId: string, bytes: Buffer): Promise<void> {
    await writeCassetteFile(this.#fileOf(recordingId), bytes).catch(() => {});
  }

  /** Named by a hash, since an object's name need not be a safe name for a file. */
  #fileOf(recordingId: string): string {
    const digest = createHash('sha256').update(`${this.#bucketUrl}${recordingId}`).digest('hex');
    return join(this.#folder, digest);
  }
}
