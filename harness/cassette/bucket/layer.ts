// The cassettes under one prefix of a bucket, main's or a pull request's, as this run first saw them.
import { posix } from 'node:path';
import type { BucketClient, StoredObject } from './client.ts';

/** A recording id and its extension. Deeper objects belong to another layer, or to someone else. */
const CASSETTE_NAME = /^([^/]+\/[^/]+)\.har$/;

type Listing = Map<string, StoredObject>;

export class Layer {
  readonly #client: BucketClient;
  readonly #prefix: string;
  /** By service. One request lists a thousand cassettes, and a run lists only the services of its tests. */
  readonly #listings = new Map<string, Promise<Listing>>();

  constructor(client: BucketClient, path: string) {
    this.#client = client;
    this.#prefix = path === '' ? '' : `${path}/`;
  }

  get url(): string {
    return this.#client.urlOf(this.#prefix);
  }

  urlOf(recordingId: string): string {
    return this.#client.urlOf(this.#nameOf(recordingId));
  }

  async find(recordingId: string): Promise<StoredObject | undefined> {
    return (await this.#listingAround(recordingId)).get(recordingId);
  }

  /** The recording ids of every service, sorted. */
  async ids(): Promise<string[]> {
    return [...(await this.#list('')).keys()].sort();
  }

  /** Asks the bucket again about one cassette. The others stay as they were seen. */
  async refresh(recordingId: string): Promise<void> {
    const current = (await this.#list(`${recordingId}.har`)).get(recordingId);
    const listing = await this.#listingAround(recordingId);
    if (current) listing.set(recordingId, current);
    else listing.delete(recordingId);
  }

  /** Throws where another run has written this cassette since it was seen. So does `delete`. */
  async save(recordingId: string, bytes: Buffer, labels: Record<string, string>): Promise<void> {
    const listing = await this.#listingAround(recordingId);
    const saved = await this.#client.upload(this.#nameOf(recordingId), bytes, labels, listing.get(recordingId));
    listing.set(recordingId, saved);
  }

  async delete(recordingId: string): Promise<void> {
    const listing = await this.#listingAround(recordingId);
    const seen = listing.get(recordingId);
    if (seen) await this.#client.delete(seen);
    listing.delete(recordingId);
  }

  #nameOf(recordingId: string): string {
    return `${this.#prefix}${recordingId}.har`;
  }

  #listingAround(recordingId: string): Promise<Listing> {
    const service = posix.dirname(recordingId);
    const listing = this.#listings.get(service) ?? this.#list(`${service}/`);
    this.#listings.set(service, listing);
    return listing;
  }

  async #list(beginning: string): Promise<Listing> {
    const listing: Listing = new Map();
    for (const object of await this.#client.list(this.#prefix + beginning)) {
      const recordingId = CASSETTE_NAME.exec(object.name.slice(this.#prefix.length))?.[1];
      if (recordingId !== undefined) listing.set(recordingId, object);
    }
    return listing;
  }
}
