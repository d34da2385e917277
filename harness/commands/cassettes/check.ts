// Lists the cassettes of a folder, each with what is wrong with it.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { CassetteFacts } from '../../cassette/cassette.ts';
import { parseCassette, UnreadableCassette } from '../../cassette/har.ts';
import { cassetteFileOf, readCassetteFile } from '../../cassette/store.ts';
import { CLOUDS } from '../../clouds/clouds.ts';
import type { Config } from '../../model/config.ts';
import type { Environment } from '../../model/environment.ts';
import { messageOf } from '../../model/errors.ts';
import { isGoTest, type TestCase } from '../../model/test.ts';
import { createScrubber } from '../../session/session.ts';
import { describeAge } from '../../text/age.ts';
import { pathFrom } from '../../text/paths.ts';
import { SecretFinder } from './secrets.ts';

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
  config: Config;
  /** Its credentials are looked for, beside what the rules find. */
  env: Environment;
  maxAgeMs?: number;
}

export function checkCassettes(options: CheckOptions): CheckedCassette[] {
  const { folder, tests, config, env } = options;
  const accounts = CLOUDS.map((cloud) => ({ cloud, place: cloud.placeholder, env }));
  const finder = new SecretFinder(createScrubber(config, env, accounts));
  const used = new Set(tests.map((test) => cassetteFileOf(folder, test)));
  const goServices = new Set(tests.filter(isGoTest).map(({ service }) => service));
  const usedBy = (file: string): CheckedCassette['usedBy'] => {
    if (used.has(file)) return 'test';
    return GO_TEST_NAME.test(basename(file)) && !goServices.has(basename(dirname(file))) ? 'unknown' : 'nothing';
  };
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const files = names.filter((name) => /\.har$/i.test(name)).map((name) => join(folder, name));
  return files.sort().map((file) => check(file, usedBy(file), finder, options));
}

function check(
  file: string,
  usedByName: CheckedCassette['usedBy'],
  finder: SecretFinder,
  options: CheckOptions,
): CheckedCassette {
  const path = pathFrom(options.root, file);
  const problems: Problem[] = [];
  let facts: CassetteFacts | undefined;
  try {
    const text = readCassetteFile(file) ?? '';
    problems.push(...secretsIn(text, finder));
    facts = parseCassette(text).facts;
  } catch (error) {
    const cause = error instanceof UnreadableCassette ? error.message : `cannot be read: ${messageOf(error)}`;
    problems.push({ kind: 'unreadable', message: `it ${cause}` });
  }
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

function secretsIn(text: string, finder: SecretFinder): Problem[] {
  const places = finder.placesIn(text);
  if (places.length === 0) return [];
  const more = places.length > SECRETS_SHOWN ? ` and ${places.length - SECRETS_SHOWN} more` : '';
  const message = `at ${places.slice(0, SECRETS_SHOWN).join('; ')}${more}. Revoke it, and record again`;
  return [{ kind: 'secret', message }];
}
