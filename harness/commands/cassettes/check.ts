// Lists cassettes, each with what is wrong with it.
import { basename, dirname } from 'node:path';
import type { Cassette, CassetteFacts } from '../../cassette/cassette.ts';
import { parseCassette, UnreadableCassette } from '../../cassette/har.ts';
import { recordingIdOf } from '../../cassette/store.ts';
import { messageOf, UsageError } from '../../model/errors.ts';
import { isGoTest, type TestCase } from '../../model/test.ts';
import { describeAge } from '../../text/age.ts';
import type { SecretSearch } from './search.ts';
import type { ShelvedCassette } from './shelf.ts';

/** Go runs only functions that are named like this. */
const GO_TEST_NAME = /^Test(?![a-z])/;
const SECRETS_SHOWN = 5;

export interface Problem {
  kind: 'unreadable' | 'secret' | 'orphan' | 'too-old';
  message: string;
}

export interface CheckedCassette
  extends Partial<Pick<CassetteFacts, 'source' | 'recordedAt' | 'terraform' | 'providers'>> {
  /** Relative to the project, with forward slashes, or a gs:// URL. */
  path: string;
  ageMs?: number;
  /** `unknown`: it looks like a Go test's, and no Go tests of its service were read. */
  usedBy: 'test' | 'exec' | 'nothing' | 'unknown';
  problems: Problem[];
}

export interface CheckOptions {
  tests: readonly TestCase[];
  search: SecretSearch;
  maxAgeMs?: number;
}

export async function checkCassettes(
  cassettes: readonly ShelvedCassette[],
  options: CheckOptions,
): Promise<CheckedCassette[]> {
  const { tests } = options;
  const testsByName = new Map(tests.map((test) => [`${recordingIdOf(test)}.har`, test]));
  const goServices = new Set(tests.filter(isGoTest).map(({ service }) => service));
  const usedBy = (name: string): CheckedCassette['usedBy'] => {
    if (testsByName.has(name)) return 'test';
    return GO_TEST_NAME.test(basename(name)) && !goServices.has(basename(dirname(name))) ? 'unknown' : 'nothing';
  };
  const checked: CheckedCassette[] = [];
  for (const it of cassettes) checked.push(await check(it, testsByName.get(it.name), usedBy(it.name), options));
  return checked;
}

async function check(
  { path, read }: ShelvedCassette,
  test: TestCase | undefined,
  usedByName: CheckedCassette['usedBy'],
  options: CheckOptions,
): Promise<CheckedCassette> {
  const problems: Problem[] = [];
  let text = '';
  let cassette: Cassette | undefined;
  try {
    text = (await read()) ?? '';
    cassette = parseCassette(text);
  } catch (error) {
    if (error instanceof UsageError) throw error;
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
