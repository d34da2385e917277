// Cassettes on disk.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readText } from '../text/file.ts';
import type { Cassette } from './cassette.ts';
import { parseCassette, UnreadableCassette } from './har.ts';

export const MAX_CASSETTE_BYTES = 100 * 2 ** 20;
const TOO_LARGE = `is larger than the limit of ${MAX_CASSETTE_BYTES / 2 ** 20} MiB`;

export const cassetteFileOf = (folder: string, test: { service: string; name: string }): string =>
  join(folder, test.service, `${test.name.replaceAll('/', '__')}.har`);

/** Undefined where there is no such file. */
export const cassetteSize = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.size;

/** Undefined where there is no such file; an UnreadableCassette where there is one that cannot be used. */
export function readCassette(file: string): Cassette | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  if (!stats.isFile()) throw new UnreadableCassette('is not a file');
  if (stats.size > MAX_CASSETTE_BYTES) throw new UnreadableCassette(TOO_LARGE);
  return parseCassette(readText(file));
}

/** By one rename, so that a failure or another run at the same time never leaves part of a file. */
export async function writeCassette(file: string, text: string): Promise<void> {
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
