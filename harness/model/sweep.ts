// What `tfvcr sweep` must know of a cloud: what tests leave behind there, and how a deletion ends.

import type { Json } from '../text/json.ts';
import type { Exchange, HttpRequest } from './exchange.ts';
import { TEST_NAME_PREFIX } from './test.ts';

/** A resource that may have been left by a test. The sweep itself chooses by name and age. */
export interface Leftover {
  /** Its own short name: `tf-test-np-a1b2`. */
  name: string;
  /** Where it is within the project, for people: `us-central1-a`, `us-central1-a/shared-cluster`. */
  location: string;
  /** A GET of this reads it, and a DELETE deletes it. */
  url: string;
  /** The name of the resource that cannot be deleted before this one, such as its network. */
  blocks?: string;
  /** RFC 3339, and never earlier than its real creation. Absent where the cloud does not say. */
  createdAt?: string;
}

/** The JSON of a GET, sent with the user's credentials and retried. It throws unless the answer is a success. */
export type ReadJson = (url: string) => Promise<Json>;

export interface LeftoverKind {
  /** For people: `node pool`. */
  name: string;
  /** Throws, after yielding what it did find, where the list is not complete. */
  list(project: string, read: ReadJson): AsyncIterable<Leftover>;
}

export type Deletion = { state: 'done' } | { state: 'running'; pollUrl: string } | { state: 'failed'; message: string };

export interface SweepRules {
  /** A data source that makes the provider send one read. The sweep borrows that request's credentials. */
  probe: string;
  /** In the order of deletion: a kind comes before those that it uses. */
  kinds: readonly LeftoverKind[];
  /** The URLs of what must go before this resource can, such as a bucket's objects. */
  contentsOf?(url: string, read: ReadJson): Promise<string[]>;
  /** Reads a successful answer to a DELETE, or to a GET of the last `pollUrl`. */
  deletionIn(exchange: Exchange): Deletion;
}

export const isTestName = (name: string): boolean => name.startsWith(TEST_NAME_PREFIX);

export const namesTestResource = ({ url, body }: HttpRequest): boolean =>
  url.includes(TEST_NAME_PREFIX) || body.includes(TEST_NAME_PREFIX);
