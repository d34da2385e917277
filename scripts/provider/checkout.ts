// Runs the cluster and node pool acceptance tests of a terraform-provider-google checkout with the built tfvcr.
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import type { RunResult, TestResult } from '../../harness/model/result.ts';
import { CLI } from '../tfvcr.ts';

const TEST_FILES = ['resource_container_cluster_test.go', 'resource_container_node_pool_test.go'];

export function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

export function testFilesIn(checkout: string): string[] {
  const provider = existsSync(join(checkout, 'google-beta')) ? 'google-beta' : 'google';
  const files = TEST_FILES.map((name) => resolve(checkout, provider, 'services/container', name));
  const absent = files.find((file) => !existsSync(file));
  return absent ? stop(`${absent} is not there: give a checkout of terraform-provider-google or -google-beta.`) : files;
}

export const resultsIn = (folder: string): TestResult[] =>
  (JSON.parse(readFileSync(join(folder, 'results.json'), 'utf8')) as RunResult).tests;

/** `folder` is the project: it gets the cassettes and results.json. */
export async function runTests(
  folder: string,
  args: string[],
  env: Record<string, string> = {},
): Promise<TestResult[]> {
  mkdirSync(folder, { recursive: true });
  rmSync(join(folder, 'results.json'), { force: true });
  const { exitCode } = await execa(process.execPath, [CLI, 'run', ...args, '--json', 'results.json'], {
    cwd: folder,
    env: { VCR_PATH: resolve(folder, 'cassettes'), ...env },
    stdout: process.stderr,
    stderr: process.stderr,
    reject: false,
  });
  return exitCode === 0 || exitCode === 1 ? resultsIn(folder) : stop('tfvcr could not run the tests.');
}
