// The sensitive values of a step, as far as its files and variables spell them out.
import { dirname, join } from 'node:path';
import type { Environment } from '../model/environment.ts';
import type { SensitivePaths } from '../model/schema.ts';
import type { LoadedStep, TestCase } from '../model/test.ts';
import { readText } from '../text/file.ts';
import type { Json } from '../text/json.ts';
import { allValuesOf, variablesInEnvironment, variablesInTests } from './command-marks.ts';
import { type Marked, markedIn, variablesIn } from './marked.ts';
import { folderOfStep, variableFilesIn, variablesOfStep } from './step-files.ts';

async function variablesOfTestFile(file: string): Promise<(readonly [string, Json])[]> {
  return [...(await variablesInTests([readText(file)])), ...(await variablesIn(variableFilesIn(dirname(file))))];
}

/** `texts` are the step's files and those of its child modules. `env` has the user's variables. */
export async function markedForStep(
  step: LoadedStep,
  test: TestCase,
  { texts, env }: { texts: readonly string[]; env: Environment },
  paths: SensitivePaths,
): Promise<Marked> {
  const own = await variablesOfStep(step, test);
  if (step.inputs === undefined) return markedIn(texts, paths, own);
  const inTestFile = step.testFile ? await variablesOfTestFile(join(folderOfStep(step, test), step.testFile)) : [];
  const given = await markedIn(texts, paths, allValuesOf([...own, ...variablesInEnvironment(env), ...inTestFile]));
  // One run block may set a variable, and the next take its default.
  const byDefault = await markedIn(texts, paths, new Map());
  return { ...given, values: [...given.values, ...byDefault.values] };
}
