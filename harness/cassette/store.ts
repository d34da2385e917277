// Where cassettes are kept: the interface, and a folder as one such store.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { CASSETTE_SOURCES, type CassetteSource } from '../model/result.ts';
import { fileNameOf, type TestId } from '../model/test-id.ts';
import { readText } from '../text/file.ts';
import { makeWorkFolder, pathFrom, WORK_FOLDER } from '../text/paths.ts';
import { formatHar, parseHar, UnreadableCassette } from './har.ts';

type Persister = InstanceType<typeof import('@pollyjs/persister').default>;

export interface Claims {
  source: CassetteSource;
  isCompiled: boolean;
}

/**
 * A Polly persister, whose recording ids are those of `recordingIdOf`. `onFindRecording` throws an UnreadableCassette
 * for one that is damaged, and `onSaveRecording` is all or nothing. The rest is what a run asks before it reads any.
 */
export interface CassetteStore extends Pick<Persister, 'onFindRecording' | 'onSaveRecording' | 'onDeleteRecording'> {
  /** For people and for results. */
  pathOf(test: TestId): string;
  /** In bytes. Undefined where the test has no cassette. */
  sizeOf(test: TestId): Promise<number | undefined>;
  /** What a cassette says of itself, without the time that parsing it takes. Undefined where there is none that says. */
  claimsOf(test: TestId): Promise<Claims | undefined>;
  /** For one that cannot be read: whether it may still hold a real cloud's answers. */
  mayBeFromCloud(test: TestId): Promise<boolean>;
}

export const recordingIdOf = (test: TestId): string => posix.join(test.service, fileNameOf(test));

const MAX_CASSETTE_MIB = 100;
export const MAX_CASSETTE_BYTES = MAX_CASSETTE_MIB * 2 ** 20;
export const TOO_LARGE = `is larger than the limit of ${MAX_CASSETTE_MIB} MiB`;

const cassetteFileOf = (folder: string, test: TestId): string => join(folder, test.service, `${fileNameOf(test)}.har`);

/** Undefined where there is no such file; an UnreadableCassette where there is one that cannot be used. */
export function readCassetteFile(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  if (!stats.isFile()) throw new UnreadableCassette('is not a file');
  if (stats.size > MAX_CASSETTE_BYTES) throw new UnreadableCassette(TOO_LARGE);
  return readText(file);
}

/** By one rename, so that a failure or another run at the same time never leaves part of a file. */
export async function writeCassetteFile(file: string, text: string | Buffer): Promise<void> {
  if (Buffer.byteLength(text) > MAX_CASSETTE_BYTES) throw new Error(`it ${TOO_LARGE}`);
  await mkdir(dirname(file), { recursive: true });
  const draft = join(dirname(file), `.${randomUUID()}.tmp`);
  try {
    await writeFile(draft, text, { flush: true });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

export function claimsIn(text: string): Claims | undefined {
  const [facts = ''] = text.split('"entries":', 1);
  const claimed = /"source":\s*"(\w+)"/.exec(text)?.[1];
  const source = CASSETTE_SOURCES.find((it) => it === claimed);
  return source && { source, isCompiled: /"go":\s*"compiled"/.test(facts) };
}

/** A cassette that is damaged, newer than this tfvcr, or still in Git LFS may be from the cloud too. */
export const SIGN_OF_CLOUD = /"source":\s*"(cloud|imported)"|^version https:\/\/git-lfs/;

/** Paths are shown from `root`, the project's folder. */
export function folderStore(folder: string, root: string): CassetteStore {
  const fileOf = (recordingId: string): string => join(folder, `${recordingId}.har`);
  function textOrNothing(test: TestId): string {
    try {
      return readCassetteFile(cassetteFileOf(folder, test)) ?? '';
    } catch {
      // Replaying the test says why it cannot be read.
      return '';
    }
  }
  return {
    async onFindRecording(recordingId) {
      const text = readCassetteFile(fileOf(recordingId));
      return text === undefined ? null : parseHar(text);
    },
    onSaveRecording: async (recordingId, har) => writeCassetteFile(fileOf(recordingId), formatHar(har)),
    onDeleteRecording: (recordingId) => rm(fileOf(recordingId), { force: true }),
    pathOf: (test) => pathFrom(root, cassetteFileOf(folder, test)),
    sizeOf: async (test) => statSync(cassetteFileOf(folder, test), { throwIfNoEntry: false })?.size,
    claimsOf: async (test) => claimsIn(textOrNothing(test)),
    mayBeFromCloud: async (test) => SIGN_OF_CLOUD.test(textOrNothing(test)),
  };
}

/** For recordings that have passed upstream, and not yet in a replay. */
export function unverifiedStore(root: string): CassetteStore {
  const store = folderStore(join(root, WORK_FOLDER, 'unverified'), root);
  return {
    ...store,
    async onSaveRecording(recordingId, har) {
      makeWorkFolder(root);
      await store.onSaveRecording(recordingId, har);
    },
  };
}
