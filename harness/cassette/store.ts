// Where cassettes are kept: the interface, and a folder as one such store.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileNameOf, type TestId } from '../model/test-id.ts';
import { readText } from '../text/file.ts';
import { pathFrom } from '../text/paths.ts';
import { UnreadableCassette } from './har.ts';

export interface CassetteStore {
  /** For people and for results. */
  pathOf(test: TestId): string;
  /** In bytes. Undefined where the test has no cassette. */
  sizeOf(test: TestId): Promise<number | undefined>;
  /** Undefined where the test has no cassette. */
  read(test: TestId): Promise<string | undefined>;
  /** All or nothing: after a failure, the old cassette is still there. */
  write(test: TestId, text: string): Promise<void>;
}

const MAX_CASSETTE_MIB = 100;
export const MAX_CASSETTE_BYTES = MAX_CASSETTE_MIB * 2 ** 20;
const TOO_LARGE = `is larger than the limit of ${MAX_CASSETTE_MIB} MiB`;

export const cassetteFileOf = (folder: string, test: TestId): string =>
  join(folder, test.service, `${fileNameOf(test)}.har`);

/** Undefined where there is no such file; an UnreadableCassette where there is one that cannot be used. */
export function readCassetteFile(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  if (!stats.isFile()) throw new UnreadableCassette('is not a file');
  if (stats.size > MAX_CASSETTE_BYTES) throw new UnreadableCassette(TOO_LARGE);
  return readText(file);
}

/** By one rename, so that a failure or another run at the same time never leaves part of a file. */
async function writeCassetteFile(file: string, text: string): Promise<void> {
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

/** Paths are shown from `root`, the project's folder. */
export const folderStore = (folder: string, root: string): CassetteStore => ({
  pathOf: (test) => pathFrom(root, cassetteFileOf(folder, test)),
  sizeOf: async (test) => statSync(cassetteFileOf(folder, test), { throwIfNoEntry: false })?.size,
  read: async (test) => readCassetteFile(cassetteFileOf(folder, test)),
  write: (test, text) => writeCassetteFile(cassetteFileOf(folder, test), text),
});
