// Lists the cassettes of a folder, each with what is wrong with it.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Cassette, CassetteFacts } from '../../cassette/cassette.ts';
import { parseCassette, UnreadableCassette } from '../../cassette/har.ts';
import { cassetteFileOf, readCassetteFile } from '../../cassette/store.ts';
import { messageOf } from '../../model/errors.ts';
import { isGoTest, type TestCase } from '../../model/test.ts';
import { describeAge } from '../../text/age.ts';
import { pathFrom } from '../../text/paths.ts';
import type { SecretSearch } from './search.ts';

/** Go runs only functions that are named like this. */
const GO_TEST_NAME = /^Test(?![a-z])/;
const SECRETS_SHOWN = 5;

export interface Problem {
  kind: 'unreadable' | 'secret' | 'orphan' | 'too-old';
  message: string;
}

export interface CheckedCassette
  extends Partial<Pick<CassetteFacts, 'source' | 'recordedAt' | 'terraform' | 'providers'>> {
  /** Relative to the project, with forward slashes. */
  path: string;
  ageMs?: number;
  /** `unknown`: it looks like a Go test's, and no Go tests of its service were read. */
  usedBy: 'test' | 'exec' | 'nothing' | 'unknown';
  problems: Problem[];
}

export interface CheckOptions {
  root: string;
  folder: string;
  tests: readonly TestCase[];
  search: SecretSearch;
  maxAgeMs?: number;
}

export async function checkCassettes(options: CheckOptions): Promise<CheckedCassette[]> {
  const { folder, tests } = options;
  const testsByFile = new Map(tests.map((test) => [cassetteFileOf(folder, test), test]));
  const goServices = new Set(tests.filter(isGoTest).map(({ service }) => service));
  const usedBy = (file: string): CheckedCassette['usedBy'] => {
    if (testsByFile.has(file)) return 'test';
    return GO_TEST_NAME.test(basename(file)) && !goServices.has(basename(dirname(file))) ? 'unknown' : 'nothing';
  };
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const files = names.filter((name) => /\.har$/i.test(name)).map((name) => join(folder, name));
  const checked: CheckedCassette[] = [];
  for (const file of files.sort()) checked.push(await check(file, testsByFile.get(file), usedBy(file), options));
  return checked;
}

async function check(
  file: string,
  test: TestCase | undefined,
  usedByName: CheckedCassette['usedBy'],
  options: CheckOptions,
): Promise<CheckedCassette> {
  const path = pathFrom(options.root, file);
  const problems: Problem[] = [];
  let text = '';
  let cassette: Cassette | undefined;
  try {
    text = readCassetteFile(file) ?? '';
    cassette = parseCassette(text);
  } catch (error) {
    const cause = error instanceof UnreadableCassette ? error.message : `cannot be read: ${messageOf(error)}`;
    problems.push({ kind: 'unreadable', message: `it ${cause}` });
  }
  problems.unshift(...asProblems(await options.search.placesIn(text, cassette, test)));
  const facts = cassette?.facts;
  if (!facts) return { path, usedBy: usedByName === 'test' ? 'test' : 'unknown', problems };

  const { source, recordedAt, terraform, providers, command } = facts;
  const ageMs = Date.now() - Date.parse(recordedAt);
  const usedBy = command === undefined ? usedByName : 'exec';
  if (usedBy === 'nothing') {
    problems.push({
      kind: 'orphan',
      message: "no test has this name: delete it, or give its test's file as an argument",
    });
  }
  if (options.maxAgeMs !== undefined && ageMs > options.maxAgeMs) {
    problems.push({ kind: 'too-old', message: `it is ${describeAge(ageMs)} old, past the age limit: record it again` });
  }
  return { path, source, recordedAt, ageMs, terraform, providers, usedBy, problems };
}

function asProblems(places: readonly string[]): Problem[] {
  if (places.length === 0) return [];
  const more = places.length > SECRETS_SHOWN ? ` and ${places.length - SECRETS_SHOWN} more` : '';
  const message = `at ${places.slice(0, SECRETS_SHOWN).join('; ')}${more}. Revoke it, and record again`;
  return [{ kind: 'secret', message }];
}
