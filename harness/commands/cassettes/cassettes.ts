// `tfvcr cassettes`: lists and checks the cassettes, or shows one.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, UsageError } from '../../model/errors.ts';
import { printable } from '../../render/plain-text.ts';
import { describeAge, parseAge } from '../../text/age.ts';
import { counted } from '../../text/markdown.ts';
import type { BucketChoice } from '../bucket.ts';
import type { Caller } from '../caller.ts';
import { alignColumns, printListing } from '../listing.ts';
import { loadTests } from '../load-tests.ts';
import { type ProgramOptions, settingsOf } from '../settings.ts';
import { type CheckedCassette, checkCassettes } from './check.ts';
import { SecretSearch } from './search.ts';
import { bucketShelf, folderShelf, readCassetteAt } from './shelf.ts';
import { showCassette } from './show.ts';

export interface CassettesOptions extends ProgramOptions, BucketChoice {
  maxAge?: string;
  json?: string | true;
}

export async function printCassette(file: string, caller: Caller): Promise<void> {
  let text: string;
  try {
    text = await readCassetteAt(file, caller);
  } catch (error) {
    throw new UsageError(`--show ${file}: ${messageOf(error)}`);
  }
  const warn = (cause: string): void => console.error(`${file} is shown as it is, since it ${cause}`);
  console.log(printable(showCassette(text, warn)));
}

/** False where a cassette has a problem. */
export async function listCassettes(files: string[], options: CassettesOptions, caller: Caller): Promise<boolean> {
  const maxAgeMs = options.maxAge === undefined ? undefined : parseAge(options.maxAge, '--max-age');
  const settings = await settingsOf({ ...options, mode: 'replay' }, caller);
  const shelf = settings.bucket ? await bucketShelf(settings.bucket) : folderShelf(settings.cassettesFolder, caller);
  // The Go files of one folder share a service, so one of them alone would make orphans of the others' cassettes.
  const given = files.map((file) => (file.endsWith('.go') && existsSync(file) ? dirname(file) : file));
  const tests = await loadTests(existsSync('suites') ? ['suites', ...given] : given, caller.root);
  const search = new SecretSearch(settings);
  const cassettes = await checkCassettes(shelf.cassettes, { tests, maxAgeMs, search });
  for (const warning of search.warnings) console.error(`tfvcr: ${warning}`);
  const lines = cassettes.length > 0 ? describeCassettes(cassettes) : [`No cassettes in ${shelf.place}.`];
  printListing(lines, { cassettes }, options.json);
  return cassettes.every(({ problems }) => problems.length === 0);
}

function describeCassettes(cassettes: readonly CheckedCassette[]): string[] {
  const rows = cassettes.map(({ path, source = '?', ageMs, providers = {} }) => {
    const versions = Object.entries(providers).map((pair) => pair.join(' '));
    return [path, source, ageMs === undefined ? '?' : describeAge(ageMs), versions.join(', ')];
  });
  const problems = cassettes.flatMap(({ path, problems }) =>
    problems.map((it) => `${path}: ${it.kind}: ${it.message}`),
  );
  const unjudged = cassettes.filter(({ usedBy, source }) => source && usedBy === 'unknown').length;
  const hint = `Not checked for orphans: ${counted(unjudged, 'cassette')} of Go tests. Give their folder as an argument.`;
  return [
    ...alignColumns([['CASSETTE', 'SOURCE', 'AGE', 'PROVIDERS'], ...rows]),
    '',
    ...problems,
    ...(unjudged > 0 ? [hint] : []),
    `${counted(cassettes.length, 'cassette')}, ${counted(problems.length, 'problem')}.`,
  ];
}
