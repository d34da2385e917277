// Records some runs in one process, and says what went wrong in each.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestResult } from '../../harness/model/result.ts';
import { resultsIn } from '../provider/checkout.ts';
import { tfvcr } from '../tfvcr.ts';
import { CLIENT_KEY, type FaultyCloud, PROJECT, type Run, startFaultyCloud } from './cloud.ts';

export const PROBLEMS = [
  'unreported leftovers',
  'lost cassettes',
  'secrets',
  'false passes',
  'false failures',
] as const;
export type Problem = (typeof PROBLEMS)[number];

export interface Judged {
  run: Run;
  /** Absent where the process was killed. */
  result?: TestResult;
  problems: Problem[];
}

/** Any spelling of these has the mark in it, and any base64 of them one of its three forms. */
const TOKEN = 'made-up+MARKED/0123456789abcdef';
const LICENCE = 'MARKED&licence<4471>';
const SECRET = new RegExp(`MARKED|TUFSS0VE|1BUktF|NQVJLRU|${CLIENT_KEY}`);
const OLD_CASSETTE = 'the old cassette';

const CONFIG = `
  variable "licence" { sensitive = true }
  resource "google_container_cluster" "main" {
    name                = "NAME"
    location            = "us-central1-a"
    description         = base64encode(jsonencode({ licence = var.licence }))
    initial_node_count  = 1
    deletion_protection = false
  }
  resource "google_container_node_pool" "np" {
    name       = "NAME"
    cluster    = google_container_cluster.main.id
    node_count = 1
    node_config { disk_size_gb = 50 }
  }`;

function writeProject(cwd: string, runs: readonly Run[]): void {
  const tests = runs.map(({ name, fault }) => ({ name, timeoutSeconds: fault.timeoutSeconds }));
  const suite = `export default { service: 's', tests: ${JSON.stringify(tests)}.map((test) => ({
    ...test,
    steps: ({ uniqueName }) => [{
      config: ${JSON.stringify(CONFIG)}.replaceAll('NAME', uniqueName(test.name)),
      variables: { licence: process.env.LICENCE },
      expect: { 'google_container_node_pool.np': { 'node_config.0.disk_size_gb': 50 } },
    }],
  })) };`;
  for (const folder of ['suites', 'cassettes/s', 'tmp']) mkdirSync(join(cwd, folder), { recursive: true });
  writeFileSync(join(cwd, 'suites/a.suite.js'), suite);
  writeFileSync(join(cwd, 'tfvcr.config.ts'), `export default { allowedProjects: ['${PROJECT}'] };`);
  for (const { name } of runs) writeFileSync(join(cwd, `cassettes/s/${name}.har`), OLD_CASSETTE);
}

const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');

/** After a SIGKILL it is a process of its own that removes tfvcr's folder, and that takes a moment. */
async function becomesEmpty(folder: string): Promise<boolean> {
  for (let waited = 0; waited < 5000; waited += 100) {
    if (readdirSync(folder).length === 0) return true;
    await sleep(100);
  }
  return false;
}

/** What the user is told to do about a leftover. After a SIGKILL the manual says to sweep. */
function adviceFor(result: TestResult | undefined, cloud: FaultyCloud): string[] | undefined {
  if (result === undefined) return ['sweep', '--upstream', cloud.url, '--older-than', '0', '--delete'];
  return result.failure?.kind === 'leak' ? /tfvcr (sweep .*)/.exec(result.failure.message)?.[1]?.split(' ') : undefined;
}

export async function recordBatch(runs: readonly Run[], seed: string, cwd: string): Promise<Judged[]> {
  writeProject(cwd, runs);
  const cloud = await startFaultyCloud(runs, seed, (signal) => running.kill(signal));
  const env = { GOOGLE_PROJECT: PROJECT, GOOGLE_OAUTH_ACCESS_TOKEN: TOKEN, LICENCE, TMPDIR: join(cwd, 'tmp') };
  const flags = ['--mode', 'record', '--upstream', cloud.url, '--concurrency', '1'];
  const running = tfvcr(['run', ...flags, '--json', 'results.json', '--markdown', 'report.md'], cwd, env);
  const { all: output, signal } = await running;
  const results = signal === 'SIGKILL' ? [] : resultsIn(cwd);
  cloud.mend();

  async function judge(run: Run): Promise<Judged> {
    const result = results.find(({ name }) => name === run.name);
    const hasPassed = result?.status === 'passed';
    const wasLeft = await cloud.hasClusterOf(run);
    const advice = wasLeft ? adviceFor(result, cloud) : undefined;
    const adviceOutput = advice ? (await tfvcr(advice, cwd, env)).all : '';
    const cassette = textOf(join(cwd, `cassettes/s/${run.name}.har`));
    const kept = textOf(join(cwd, `.tfvcr/unverified/s/${run.name}.har`));
    const isCassetteRight = hasPassed ? cassette.endsWith('}\n') : cassette === OLD_CASSETTE;
    const isPaidFor = result?.failure?.message.includes('The run against the upstream passed') === true;
    const shown = [output, adviceOutput, JSON.stringify(result), textOf(join(cwd, 'report.md'))].join();
    const verdict = run.hasStruck ? run.fault.verdict : undefined;
    const found: Record<Problem, boolean> = {
      'unreported leftovers': (await cloud.hasClusterOf(run)) || !(await becomesEmpty(join(cwd, 'tmp'))),
      'lost cassettes': !isCassetteRight || (isPaidFor && kept === ''),
      secrets: SECRET.test(shown + cassette + kept) || (cassette + kept).includes(PROJECT),
      'false passes': hasPassed && (wasLeft || verdict === 'failed'),
      'false failures': !hasPassed && verdict === 'passed',
    };
    return { run, result, problems: PROBLEMS.filter((problem) => found[problem]) };
  }

  const judged: Judged[] = [];
  for (const run of runs) judged.push(await judge(run));
  await cloud.close();
  return judged;
}
