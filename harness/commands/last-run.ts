// The tests that the last run left to mend, for --last-failed.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { messageOf, UsageError } from '../model/errors.ts';
import { NOT_STARTED, type RunResult } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import { idOf } from '../model/test-id.ts';
import { readText } from '../text/file.ts';
import { parseJson } from '../text/json.ts';
import { makeWorkFolder, WORK_FOLDER } from '../text/paths.ts';
import { selectTests } from './select-tests.ts';

const FILE = `${WORK_FOLDER}/last-failed.json`;
const failedShape = z.array(z.object({ id: z.string(), file: z.string() }));

/** Those that --bail kept from starting count too, since nothing says that they pass. */
export function rememberFailed({ tests }: RunResult, root: string): void {
  const failed = tests.filter(({ failure, reason }) => failure || reason === NOT_STARTED);
  try {
    rmSync(join(root, FILE), { force: true });
    if (failed.length === 0) return;
    makeWorkFolder(root);
    writeFileSync(join(root, FILE), JSON.stringify(failed.map((test) => ({ id: idOf(test), file: test.file }))));
  } catch (error) {
    console.error(`Warning: --last-failed will not know of this run: ${messageOf(error)}`);
  }
}

/** With no `files`, it looks in those that the tests were in. */
export async function selectLastFailed(
  files: readonly string[],
  grep: RegExp | undefined,
  root: string,
): Promise<TestCase[]> {
  const path = join(root, FILE);
  if (!existsSync(path))
    throw new UsageError('--last-failed: no test failed in the last run, or there has been no run here. None was run.');
  const failed = failedShape.safeParse(parseJson(readText(path))).data;
  if (!failed) throw new UsageError(`--last-failed: ${FILE} is damaged. A run without the flag writes it anew.`);

  const theirFiles = [...new Set(failed.map(({ file }) => file))].filter((file) => existsSync(resolve(root, file)));
  const ids = new Set(failed.map(({ id }) => id));
  const all = await selectTests(files.length > 0 ? files : theirFiles, grep, root);
  const tests = all.filter((test) => ids.has(idOf(test)));
  if (tests.length === 0)
    throw new UsageError('--last-failed: none of the tests that failed is among the selected ones.');
  return tests;
}
