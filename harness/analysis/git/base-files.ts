// The files that differ from the base, as they were there. Only git's objects are read, so the checkout stays as it is.
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { UsageError } from '../../model/errors.ts';
import { type Repository, topOf } from './repository.ts';

const REGULAR_FILE = /^100/;
const ABSENT = '000000';
const MOST_BYTES = 2 ** 31;

/**
 * By absolute path, over the whole work tree. A file that the base does not have is undefined.
 * Symbolic links and submodules of the base are left out.
 */
export async function filesAtBase(
  repository: Repository,
  isWanted: (path: string) => boolean,
): Promise<Map<string, Buffer | undefined>> {
  const { folder, base, git } = repository;
  const top = await topOf(repository);
  const [raw = '', untracked = ''] = await Promise.all([
    git('diff', '--raw', '-z', '--no-renames', '--no-abbrev', '--no-relative', base, '--'),
    git('ls-files', '--others', '--exclude-standard', '--exclude=.tfvcr/', '--full-name', '-z', '--', ':/'),
  ]);
  const changed = [...raw.matchAll(/:(\d+) \d+ (\w+) \w+ \w+\0([^\0]+)\0/g)]
    .map(([, mode = '', blob = '', path = '']) => ({ mode, blob, path }))
    .filter(({ path }) => isWanted(path));
  const added = [
    ...untracked.split('\0').filter((path) => path !== '' && isWanted(path)),
    ...changed.filter(({ mode }) => mode === ABSENT).map(({ path }) => path),
  ];
  const older = changed.filter(({ mode }) => REGULAR_FILE.test(mode));
  const contents = await readBlobs(
    folder,
    older.map(({ blob }) => blob),
  );
  return new Map([
    ...added.map((path) => [resolve(top, path), undefined] as const),
    ...older.map(({ path }, index) => [join(top, path), contents[index]] as const),
  ]);
}

/** git prints each blob as a line that ends in its size, then its bytes, then a newline. */
async function readBlobs(cwd: string, blobs: readonly string[]): Promise<Buffer[]> {
  const input = blobs.map((blob) => `${blob}\n`).join('');
  const options = { cwd, input, encoding: 'buffer', maxBuffer: MOST_BYTES, stripFinalNewline: false } as const;
  const { stdout } = await execa('git', ['cat-file', '--batch'], options);
  const output = Buffer.from(stdout);
  const contents: Buffer[] = [];
  let at = 0;
  for (const blob of blobs) {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('utf8', at, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new UsageError(`git lacks the object ${blob} of the base. It may need a git fetch.`);
    contents.push(output.subarray(start, start + size));
    at = start + size + 1;
  }
  return contents;
}
