// The per-user cache. A file appears in it by one rename, so whatever is there is whole.
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { mkdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Environment } from '../../model/environment.ts';
import { IS_WINDOWS } from './release.ts';

const READ_CHUNK_BYTES = 2 ** 20;

export function cacheFolderOf(env: Environment, root: string): string {
  if (env.TFVCR_CACHE_DIR) return resolve(root, env.TFVCR_CACHE_DIR);
  const home = env.HOME || homedir();
  if (IS_WINDOWS) return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'tfvcr', 'cache');
  if (process.platform === 'darwin') return join(home, 'Library', 'Caches', 'tfvcr');
  return resolve(home, env.XDG_CACHE_HOME || '.cache', 'tfvcr');
}

export async function sha256OfFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file, { highWaterMark: READ_CHUNK_BYTES }), hash);
  return hash.digest('hex');
}

/** The text that `compute` gave for this key, in this run or an earlier one. */
export async function remember(folder: string, key: unknown[], compute: () => Promise<string>): Promise<string> {
  const file = join(folder, createHash('sha256').update(JSON.stringify(key)).digest('hex'));
  if (existsSync(file)) return readFile(file, 'utf8');
  const text = await compute();
  const partial = `${file}.${randomUUID()}`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(partial, text, { flush: true });
    await rename(partial, file);
  } catch {
    // A cache that is read-only or full costs time, and nothing else.
    await rm(partial, { force: true }).catch(() => {});
  }
  return text;
}

/** A key that changes when the file does. */
export async function stampOf(file: string): Promise<unknown[]> {
  const { size, mtimeMs, ino } = await stat(file);
  return [await realpath(file), size, mtimeMs, ino];
}

/** Removes all entries of a folder but those that changed last, and that together weigh no more than `most`. */
export function keepNewest(folder: string, most: number, weigh: (path: string) => number = () => 1): void {
  const paths = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  // Another run may remove an entry meanwhile.
  const entries = paths.map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  entries.sort((a, b) => b.time - a.time);
  let total = 0;
  for (const { path } of entries) {
    total += weigh(path);
    if (total > most) rmSync(path, { recursive: true, force: true });
  }
}

/** Makes an entry the newest, for `keepNewest`. */
export function markAsUsed(path: string): void {
  const now = new Date();
  utimesSync(path, now, now);
}
