// What a work tree changes, whether it is committed, staged or not tracked at all.
import { lstatSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { RepositoryDiff } from '../../model/findings.ts';
import { type Repository, topOf } from './repository.ts';

export interface RepositoryChange {
  repository: Repository;
  /** The changed files, relative to the repository's folder, with forward slashes. A renamed file is here under both names. */
  paths: string[];
  diff: RepositoryDiff;
}

interface FileChange {
  paths: string[];
  insertions: number;
  deletions: number;
}

/** Past this size git itself takes a file for binary. */
const MAX_TEXT_BYTES = 512 * 2 ** 20;
/** git also takes a file for binary if it has a NUL among this many first bytes. */
const BYTES_CHECKED_FOR_NUL = 8000;
const NEWLINE = 0x0a;

const isReleaseNote = ({ paths }: FileChange): boolean => paths.every((path) => path.startsWith('.changelog/'));

export async function readChange(repository: Repository): Promise<RepositoryChange> {
  const { folder, base, head, git } = repository;
  const [numstat = '', others = '', clean, origin] = await Promise.all([
    git('diff', '--numstat', '-z', '--find-renames', '--relative', base, '--'),
    git('ls-files', '--others', '--exclude-standard', '--exclude=.tfvcr/', '-z'),
    git('diff', '--quiet', '--relative', head, '--'),
    git('config', '--get', 'remote.origin.url'),
  ]);
  const untracked = newFilesIn(folder, others);
  const files = [
    ...parseNumstat(numstat),
    ...untracked.map((path) => ({ paths: [path], insertions: countLines(join(folder, path)), deletions: 0 })),
  ];
  const counted = files.filter((file) => !isReleaseNote(file));
  const remote = parseRemote(origin ?? '');
  const diff: RepositoryDiff = {
    repository: remote?.name ?? basename(folder),
    files: counted.length,
    insertions: counted.reduce((sum, { insertions }) => sum + insertions, 0),
    deletions: counted.reduce((sum, { deletions }) => sum + deletions, 0),
    base,
    head,
    uncommitted: clean === undefined || untracked.length > 0,
    ...(remote && { url: base === head ? remote.url : `${remote.url}/compare/${base}...${head}` }),
  };
  return { repository, paths: files.flatMap(({ paths }) => paths), diff };
}

/** What changed in the rest of the work tree, where the folder is only a part of it. */
export async function changesAround(repository: Repository): Promise<{ folder: string; paths: string[] }> {
  const { folder, base, git } = repository;
  const top = await topOf(repository);
  if (top === folder) return { folder, paths: [] };
  const rest = ['--', ':/', ':(exclude).'];
  const [tracked = '', untracked = ''] = await Promise.all([
    git('diff', '--name-only', '-z', '--no-renames', '--no-relative', base, ...rest),
    git('ls-files', '--others', '--exclude-standard', '--exclude=.tfvcr/', '--full-name', '-z', ...rest),
  ]);
  return { folder: top, paths: [...tracked.split('\0').filter(Boolean), ...newFilesIn(top, untracked)] };
}

/** Each record is two counts (`-` for a binary file) and a path, or no path and then the two paths of a rename. */
function parseNumstat(output: string): FileChange[] {
  return [...output.matchAll(/([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g)].map(
    ([, added, removed, from, to]) => ({
      paths: [from, to].filter((path) => path !== undefined),
      insertions: Number(added) || 0,
      deletions: Number(removed) || 0,
    }),
  );
}

const OWN_OUTPUT = /^(<!-- tfvcr |\{\s*"version": 1,\s*"(mode|diff)"|<\?xml.*\n<testsuites name="tfvcr")/;

/** The report or the results of an earlier run, or of another shard, are no part of a change. */
function isOwnOutput(file: string): boolean {
  if (!/\.(md|json|xml)$/i.test(file)) return false;
  const stats = lstatSync(file);
  return stats.isFile() && stats.size <= MAX_TEXT_BYTES / 2 && OWN_OUTPUT.test(readFileSync(file, 'utf8'));
}

const newFilesIn = (folder: string, listing: string): string[] =>
  listing.split('\0').filter((path) => path !== '' && !isOwnOutput(join(folder, path)));

/** Counts as `git diff --numstat` would: a symbolic link has one line, and a binary file none. */
function countLines(file: string): number {
  const stats = lstatSync(file);
  if (!stats.isFile()) return 1;
  if (stats.size === 0 || stats.size > MAX_TEXT_BYTES) return 0;
  const bytes = readFileSync(file);
  if (bytes.subarray(0, BYTES_CHECKED_FOR_NUL).includes(0)) return 0;
  const newlines = bytes.reduce((count, byte) => (byte === NEWLINE ? count + 1 : count), 0);
  return bytes.at(-1) === NEWLINE ? newlines : newlines + 1;
}

/** The web address is built from host and path alone, since a remote's URL may hold a token. */
export function parseRemote(remote: string): { name: string; url: string } | undefined {
  const address = remote.includes('://') ? remote : remote.replace(/^([^/]+\.[^/:]+):\/?/, 'ssh://$1/');
  if (!/^(https?|ssh|git):/.test(address) || !URL.canParse(address)) return undefined;
  const { protocol, origin, hostname, pathname } = new URL(address);
  const name = pathname.replace(/^\/|(\.git)?\/?$/g, '');
  return { name, url: `${protocol.startsWith('http') ? origin : `https://${hostname}`}/${name}` };
}
