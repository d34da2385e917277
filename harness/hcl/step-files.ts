// The Terraform files behind a step.
import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isImportStep, type LoadedStep, SAMPLE_CONTEXT, type TestCase } from '../model/test.ts';
import { readText } from '../text/file.ts';
import type { JsonObject } from '../text/json.ts';
import { type Variables, variablesIn } from './marked.ts';
import { filesOfModule, type Locations, type ModuleTree, readTree } from './modules/tree.ts';

const AUTOMATIC_VARIABLES = /^(terraform|.*\.auto)\.tfvars(\.json)?$/;
/** What a step's `config` is called among the files of its module. */
export const CONFIG_FILE = 'main.tf';

export const textsOfModule = (folder: string): string[] => [...filesOfModule(folder).values()];

/** What a step's relative paths start from. */
export const folderOfStep = (step: LoadedStep, test: Pick<TestCase, 'file'>): string =>
  resolve(dirname(test.file), step.directory ?? '');

/** Those of its root module, and its test file. */
export function filesOfStep(step: LoadedStep, test: Pick<TestCase, 'file'>): Map<string, string> {
  if (step.config !== undefined) return new Map([[CONFIG_FILE, step.config.replace(/^\uFEFF/, '')]]);
  const folder = folderOfStep(step, test);
  const files = filesOfModule(folder);
  if (step.testFile) files.set(step.testFile, readText(join(folder, step.testFile)));
  return files;
}

export const textsOfStep = (step: LoadedStep, test: TestCase): string[] => [...filesOfStep(step, test).values()];

export const treeOfStep = (step: LoadedStep, test: Pick<TestCase, 'file'>, locations: Locations): Promise<ModuleTree> =>
  readTree(
    { folder: folderOfStep(step, test), files: filesOfStep(step, test) },
    { ...locations, substitutes: step.substitutes },
  );

/** The texts of the variable files that Terraform reads by itself. */
export const variableFilesIn = (folder: string): string[] =>
  readdirSync(folder).flatMap((name) => (AUTOMATIC_VARIABLES.test(name) ? readText(join(folder, name)) : []));

/** Those of the step, over those of the variable files. */
export async function variablesOfStep(step: LoadedStep | undefined, test: TestCase): Promise<Variables> {
  const hasFiles = step !== undefined && step.config === undefined;
  const fromFiles = await variablesIn(hasFiles ? variableFilesIn(folderOfStep(step, test)) : []);
  const given = JSON.parse(JSON.stringify(step?.variables ?? {})) as JsonObject;
  return new Map([...fromFiles, ...Object.entries(given)]);
}

/** For looking at a test without running it. */
export function configStepsOf(test: TestCase, context = SAMPLE_CONTEXT): LoadedStep[] {
  const steps = test.skip?.when === 'unreadable' ? [] : test.steps(context);
  return steps.flatMap((step) => (isImportStep(step) ? [] : [step]));
}
