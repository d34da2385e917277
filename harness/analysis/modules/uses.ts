// Every config that calls a repository's modules: its tests' steps, its run blocks, and its examples.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { declarationsOf, withoutKeys } from '../../hcl/modules/declarations.ts';
import { isForShowOrTest, terraformFoldersUnder } from '../../hcl/modules/folders.ts';
import { isTestFile, readExample } from '../../hcl/modules/own-tests.ts';
import { plainRunsOf } from '../../hcl/modules/runs.ts';
import { filesOfModule, isModuleFolder } from '../../hcl/modules/tree.ts';
import { configStepsOf, folderOfStep } from '../../hcl/step-files.ts';
import { type LoadedStep, plansChanges, type StepContext, type TestCase } from '../../model/test.ts';
import { pathFrom } from '../../text/paths.ts';

export interface Use {
  /** For people, such as `tests/basic.tftest.hcl, run "create"`. */
  label: string;
  /** The project's test that it is a part of. An example need not be one. */
  test?: TestCase;
  /** What the step's relative paths start from. */
  file: string;
  /** A config or a directory, with its variables and nothing else. */
  step(context: StepContext): LoadedStep;
  /** What must be applied before the step, one after the other. */
  setUps?(context: StepContext): LoadedStep[];
  /** False where it only plans, or mocks the provider. */
  isApplied: boolean;
  /** The outputs of the root module that the test's own checks read. */
  outputs: string[];
}

/** One side of a change. The project's tests are always those of the work tree. */
export interface ModuleSide {
  /** The folder whose modules are reviewed. */
  folder: string;
  /** From a path in the work tree to the same on this side. */
  locate(path: string): string;
  /** A folder with nothing in it, as the place of configs that tfvcr writes itself. */
  emptyFolder: string;
}

const shown = (file: string, { folder }: ModuleSide): string => pathFrom(folder, file) || '.';

function outputsCheckedBy({ expect = {}, checks = [] }: LoadedStep): string[] {
  const refs = checks.flatMap((check) => ('sameAs' in check ? [check, check.sameAs] : [check]));
  const addresses = [...Object.keys(expect), ...refs.map(({ address }) => address)];
  return addresses.map(withoutKeys).filter((address) => address.startsWith('output.'));
}

async function usesOfSteps(test: TestCase, label: string, side: ModuleSide): Promise<Use[]> {
  const uses: Use[] = [];
  const steps = configStepsOf(test);
  for (const [index, sample] of steps.entries()) {
    const folder = side.locate(folderOfStep(sample, test));
    const directory = sample.config === undefined ? folder : undefined;
    if (sample.expectError || sample.destroy || !(directory ? isModuleFolder(folder) : existsSync(folder))) continue;
    const declared = directory && (await declarationsOf({ folder, files: filesOfModule(folder) })).fields;
    function step(context: StepContext): LoadedStep {
      const { config, inputs, variables = {} } = configStepsOf(test, context)[index] ?? sample;
      // The base may lack a variable that the change adds to a module and to its test.
      const known = Object.entries(variables).filter(([name]) => !declared || declared.has(`var.${name}`));
      return { config, directory, inputs, variables: Object.fromEntries(known) };
    }
    uses.push({
      label: steps.length > 1 ? `${label}, step ${index + 1}` : label,
      test,
      file: side.locate(test.file),
      step,
      isApplied: !sample.planOnly && !plansChanges(sample),
      outputs: outputsCheckedBy(sample),
    });
  }
  return uses;
}

async function usesOfTestFile(test: TestCase, side: ModuleSide): Promise<Use[]> {
  const file = side.locate(test.file);
  const directory = side.locate(configStepsOf(test)[0]?.directory ?? '');
  if (!existsSync(file) || !file.endsWith('.hcl')) return [];
  const stepOf = (config: string, { project, region, zone }: StepContext): LoadedStep => ({
    config,
    inputs: { project, project_id: project, region, zone },
  });
  return (await plainRunsOf(file, directory)).map(({ name, config, setUps, isApplied }) => ({
    label: `${shown(file, side)}, run "${name}"`,
    test,
    file: join(side.emptyFolder, name),
    step: (context) => stepOf(config, context),
    setUps: (context) => setUps.map((it) => stepOf(it, context)),
    isApplied,
    outputs: [],
  }));
}

/** A module by itself, with no variables but the place of the test. */
export async function useOfFolder(folder: string, side: ModuleSide): Promise<Use[]> {
  const example = await readExample(folder, side.folder, []);
  const uses = await usesOfSteps(example, shown(folder, side), { ...side, locate: (path) => path });
  return uses.map((use) => ({ ...use, test: undefined }));
}

export async function usesOn(side: ModuleSide, tests: readonly TestCase[]): Promise<Use[]> {
  const uses: Use[] = [];
  for (const test of tests) {
    const label = `${test.service}/${test.name}`;
    uses.push(...(await (isTestFile(test.file) ? usesOfTestFile(test, side) : usesOfSteps(test, label, side))));
  }
  const tested = new Set(tests.flatMap((test) => configStepsOf(test).map((it) => side.locate(folderOfStep(it, test)))));
  for (const folder of terraformFoldersUnder(side.folder)) {
    if (isForShowOrTest(shown(folder, side)) && !tested.has(folder)) uses.push(...(await useOfFolder(folder, side)));
  }
  return uses;
}
