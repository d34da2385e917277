// Reads what `run --json` or `presubmit --json` wrote, and refuses anything else.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { replacementsShape } from '../../cassette/har.ts';
import { messageOf, UsageError } from '../../model/errors.ts';
import {
  CASSETTE_SOURCES,
  FAILURE_KINDS,
  GO_WAYS,
  MODES,
  needsRecording,
  type RunResult,
  TEST_STATUSES,
  type TestResult,
} from '../../model/result.ts';
import { readText } from '../../text/file.ts';
import { jsonAt, parseJson } from '../../text/json.ts';

const LARGEST_FILE_MB = 200;

const text = z.string().optional();
const source = z.enum(CASSETTE_SOURCES);
const changes = z.array(z.object({ request: z.string(), path: z.string(), recorded: text, sent: text })).optional();
const span = z.object({ startMs: z.number(), durationMs: z.number() });
const count = z.int().optional();
const failure = z.object({
  kind: z.enum(FAILURE_KINDS),
  message: z.string(),
  step: count,
  changes,
  at: z.object({ file: z.string(), line: z.int() }).optional(),
});
const timedRequest = span.extend({ request: z.string(), status: count, times: count, isFault: z.boolean().optional() });
const attempt = z.object({
  name: z.string(),
  service: z.string(),
  file: text,
  status: z.enum(TEST_STATUSES),
  manual: z.boolean().default(false),
  go: z.enum(GO_WAYS).optional(),
  providers: z.record(z.string(), z.string()).optional(),
  reason: text,
  failure: failure.optional(),
  cassette: z.object({ path: z.string(), source }).optional(),
  hadCloudCassette: z.boolean().optional(),
  savedIn: z.enum(['bucket', 'nowhere']).optional(),
  upstream: source.optional(),
  command: text,
  recordCommand: text,
  goCommand: text,
  recordFlags: z.array(z.string()).optional(),
  changes,
  ignored: changes,
  replacements: replacementsShape,
  notes: z.array(z.string()).optional(),
  durationMs: z.number().default(0),
  steps: z.array(span.extend({ name: z.string(), step: count })).optional(),
  requests: z.array(timedRequest).optional(),
  requestsLeftOut: count,
  whySlow: z.array(z.string()).optional(),
  folder: text,
});
const test = attempt
  .extend({ attempts: z.object({ replay: attempt, recording: attempt }).optional() })
  .refine(({ status, failure }) => (status === 'failed') === (failure !== undefined), {
    error: 'a test has a failure if, and only if, its status is failed',
  });
const shard = z
  .object({ index: z.int().min(1), count: z.int().min(1).max(100_000), digest: text })
  .refine(({ index, count }) => index <= count, { error: 'the index is past the count' });
const scope = z.object({
  commit: text,
  services: z.array(z.string()),
  everything: z.union([z.enum(['no-base', 'no-change']), z.object({ file: z.string() })]).optional(),
  changedServices: z.array(z.string()).optional(),
  byModule: z.object({ unreached: z.array(z.string()), notRun: z.array(z.string()).optional() }).optional(),
  selection: text,
  unbuiltProvider: text,
  goTestsLeftOut: z.boolean().optional(),
  changedGoTestsLeftOut: z.boolean().optional(),
});
const results: z.ZodType<RunResult> = z.object({
  version: z.literal(1),
  mode: z.enum(MODES),
  shard: shard.optional(),
  scope: scope.optional(),
  selection: z.object({ files: z.array(z.string()), grep: text }).optional(),
  tests: z.array(test),
});

/** Results of tfvcr 0.1.0 have no `recordCommand`, only the command that runs a test again. */
function withRecordCommand(test: TestResult): TestResult {
  const { command, recordCommand } = test;
  if (recordCommand !== undefined || command === undefined || !needsRecording(test)) return test;
  return { ...test, recordCommand: command.includes(' --mode record') ? command : `${command} --mode record` };
}

/** A folder stands for the JSON files under it, as CI systems download each shard's into a folder of its own. */
export function resultFilesIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) => /\.json$/i.test(name));
  if (names.length === 0) throw new UsageError(`--results ${path}: the folder holds no .json file.`);
  return names.sort().map((name) => join(path, name));
}

export function readResults(file: string): RunResult {
  const refusal = (cause: string): UsageError => new UsageError(`--results ${file}: ${cause}`);
  let content: string;
  try {
    if (statSync(file).size > LARGEST_FILE_MB * 2 ** 20) throw new Error(`it is over ${LARGEST_FILE_MB} MB`);
    content = readText(file);
  } catch (error) {
    throw refusal(messageOf(error));
  }
  const json = parseJson(content);
  if (json === undefined) throw refusal('it is not JSON, or it was cut off. Give a file that --json wrote.');
  if (Number(jsonAt(json, 'version')) > 1) throw refusal('a newer tfvcr wrote it.');
  const { data, error } = results.safeParse(json);
  if (data) return { ...data, tests: data.tests.map(withRecordCommand) };
  const [issue] = error.issues;
  throw refusal(`these are not the results of a run (${issue?.path.join('.') || 'top level'}: ${issue?.message}).`);
}
