// The cassettes that `tfvcr cassettes` reads, from a folder or from a bucket.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { parseBucketAddress } from '../../cassette/bucket/address.ts';
import type { BucketStore } from '../../cassette/bucket/store.ts';
import { readCassetteFile } from '../../cassette/store.ts';
import { UsageError } from '../../model/errors.ts';
import { readText } from '../../text/file.ts';
import { pathFrom } from '../../text/paths.ts';
import { storeAt } from '../bucket.ts';
import type { Caller } from '../caller.ts';

export interface ShelvedCassette {
  /** `<service>/<test name>.har` */
  name: string;
  /** Relative to the project, with forward slashes, or a gs:// URL. */
  path: string;
  read(): Promise<string | undefined>;
}

export interface Shelf {
  /** For people. */
  place: string;
  cassettes: ShelvedCassette[];
}

export function folderShelf(folder: string, { root, env }: Caller): Shelf {
  const isFolder = existsSync(folder) && statSync(folder).isDirectory();
  if (!isFolder && (env.VCR_PATH || existsSync(folder))) {
    throw new UsageError(`${folder} is not a folder. Set VCR_PATH to the folder of the cassettes.`);
  }
  const names = isFolder ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const files = names.filter((name) => /\.har$/i.test(name)).map((name) => join(folder, name));
  const cassettes = files.sort().map((file) => ({
    name: pathFrom(folder, file),
    path: pathFrom(root, file),
    read: async () => readCassetteFile(file),
  }));
  return { place: relative(root, folder) || '.', cassettes };
}

/** The cassettes that a run would use: the pull request's, and those of main that they do not hide. */
export async function bucketShelf(store: BucketStore): Promise<Shelf> {
  const recordingIds = [...new Set([...(await store.ownIds()), ...(await store.main.ids())])].sort();
  await store.fetch(recordingIds);
  const cassettes = recordingIds.map((recordingId) => ({
    name: `${recordingId}.har`,
    path: store.urlOf(recordingId),
    read: () => store.textOf(recordingId),
  }));
  return { place: store.main.url, cassettes };
}

/** `path` is a file, or a gs:// URL as results show it. */
export async function readCassetteAt(path: string, caller: Caller): Promise<string> {
  const address = parseBucketAddress(path, 'the cassette');
  if (!address) return readText(path);
  const segments = address.path.split('/');
  const store = storeAt({ ...address, path: segments.slice(0, -2).join('/') }, undefined, caller);
  const text = await store.textOf(posix.join(...segments.slice(-2)).replace(/\.har$/, ''));
  if (text === undefined) throw new UsageError('there is no such cassette.');
  return text;
}
