// The Terraform files behind a step.
import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type ConfigStep, isImportStep, SAMPLE_CONTEXT, type TestCase } from '../model/test.ts';
import { readText } from '../text/file.ts';

export const isTerraformFile = (name: string): boolean => /^[^.#].*\.(tf|tofu)(\.json)?$/.test(name);

export const textsOfModule = (folder: string): string[] =>
  readdirSync(folder).flatMap((name) => (isTerraformFile(name) ? readText(join(folder, name)) : []));

/** What a step's relative paths start from. */
export const folderOfStep = (step: ConfigStep, test: TestCase): string =>
  resolve(dirname(test.file), step.directory ?? '');

/** Of its root module. */
export const textsOfStep = (step: ConfigStep, test: TestCase): string[] =>
  step.config === undefined ? textsOfModule(folderOfStep(step, test)) : [step.config];

/** With sample names, for looking at a test without running it. */
export function configStepsOf(test: TestCase): ConfigStep[] {
  const steps = test.skip?.when === 'unreadable' ? [] : test.steps(SAMPLE_CONTEXT);
  return steps.flatMap((step) => (isImportStep(step) ? [] : [step]));
}
