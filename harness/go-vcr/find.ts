// Finds a test's cassette, where the user has named one file or a folder of them.
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UsageError } from '../model/errors.ts';
import type { Exchange } from '../model/exchange.ts';
import type { TestId } from '../model/test-id.ts';
import { readCassette } from './file.ts';

export interface ImportedCassette {
  file: string;
  exchanges: Exchange[];
}

const EXTENSION = /(\.cassette)?\.ya?ml$/;
const FIRST_LINES = /^(---\s+)?version: [12]\s+interactions:/;
const LAST_LINE = /\n +duration: (""|\S+s)\s*$/;
const GLANCE_BYTES = 100;

/** The same for `TestAccLB_Basic` and `lb-basic`. */
const looseName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/^test(acc)?/, '');

const stemOf = (file: string): string => basename(file).replace(EXTENSION, '');

/** A UsageError, before any test starts, where `path` holds no cassette or one that is not whole. */
export function openCassettes(path: string): (test: TestId) => ImportedCassette {
  if (!existsSync(path)) throw new UsageError(`there is no go-vcr cassette or folder at ${path}.`);
  if (!statSync(path).isDirectory()) {
    const cassette = { file: path, exchanges: readCassette(path) };
    return () => cassette;
  }
  const files = cassettesIn(path);
  // A provider's folder can hold gigabytes, so only a file that looks wrong is read in full now.
  for (const file of files) {
    if (!looksWhole(file)) readCassette(file);
  }
  return (test) => {
    const stem = test.name.replaceAll('/', '_');
    const exact = files.find((file) => stemOf(file) === stem);
    // For a test that sends no request, Google's VCR writes a seed and no cassette.
    const seed = join(path, `${stem}.seed`);
    if (!exact && existsSync(seed)) return { file: seed, exchanges: [] };
    const file = exact ?? fileWithLooseName(test, files, path);
    return { file, exchanges: readCassette(file) };
  };
}

function cassettesIn(folder: string): string[] {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  const files = paths.filter((path) => EXTENSION.test(path) && statSync(path).isFile()).sort();
  const hasSeeds = paths.some((path) => path.endsWith('.seed'));
  if (files.length === 0 && !hasSeeds) throw new UsageError(`${folder} holds no go-vcr cassette (*.yaml).`);
  // Where cassettes are marked as such, the other YAML files are the tests' own data.
  const marked = files.filter((file) => basename(file).includes('.cassette.'));
  return marked.length > 0 ? marked : files;
}

function looksWhole(file: string): boolean {
  const descriptor = openSync(file, 'r');
  const textAt = (position: number): string => {
    const bytes = Buffer.alloc(GLANCE_BYTES);
    const length = readSync(descriptor, bytes, { position });
    return new TextDecoder().decode(bytes.subarray(0, length));
  };
  try {
    return FIRST_LINES.test(textAt(0)) && LAST_LINE.test(textAt(Math.max(0, statSync(file).size - GLANCE_BYTES)));
  } finally {
    closeSync(descriptor);
  }
}

function fileWithLooseName({ name }: TestId, files: readonly string[], folder: string): string {
  const [file, other] = files.filter((each) => looseName(stemOf(each)) === looseName(name));
  if (file === undefined) throw new UsageError(`${folder} has no go-vcr cassette that is named after ${name}.`);
  if (other) throw new UsageError(`both ${file} and ${other} are named after ${name}. Give one of them as the path.`);
  return file;
}
