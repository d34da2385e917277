// The Terraform files behind a step.
import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type ConfigStep, isImportStep, SAMPLE_CONTEXT, type TestCase } from '../model/test.ts';
import { readText } from '../text/file.ts';
import type { JsonObject } from '../text/json.ts';
import { type Variables, variablesIn } from './marked.ts';

const AUTOMATIC_VARIABLES = /^(terraform|.*\.auto)\.tfvars(\.json)?$/;

export const isTerraformFile = (name: string): boolean => /^[^.#].*\.(tf|tofu)(\.json)?$/.test(name);

export const textsOfModule = (folder: string): string[] =>
  readdirSync(folder).flatMap((name) => (isTerraformFile(name) ? readText(join(folder, name)) : []));

/** What a step's relative paths start from. */
export const folderOfStep = (step: ConfigStep, test: TestCase): string =>
  resolve(dirname(test.file), step.directory ?? '');

/** Of its root module. */
export const textsOfStep = (step: ConfigStep, test: TestCase): string[] =>
  step.config === undefined ? textsOfModule(folderOfStep(step, test)) : [step.config];

/** Those of the step, over those of the variable files that Terraform reads by itself. */
export async function variablesOfStep(step: ConfigStep | undefined, test: TestCase): Promise<Variables> {
  const folder = step?.config === undefined && step ? folderOfStep(step, test) : undefined;
  const names = folder ? readdirSync(folder).filter((name) => AUTOMATIC_VARIABLES.test(name)) : [];
  const fromFiles = await variablesIn(names.map((name) => readText(join(folder ?? '', name))));
  const given = JSON.parse(JSON.stringify(step?.variables ?? {})) as JsonObject;
  return new Map([...fromFiles, ...Object.entries(given)]);
}

/** For looking at a test without running it. */
export function configStepsOf(test: TestCase, context = SAMPLE_CONTEXT): ConfigStep[] {
  const steps = test.skip?.when === 'unreadable' ? [] : test.steps(context);
  return steps.flatMap((step) => (isImportStep(step) ? [] : [step]));
}
