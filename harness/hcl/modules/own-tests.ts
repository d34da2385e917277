// The tests that a module has without any suite: its `.tftest.hcl` files and its examples.
import { basename, dirname, join } from 'node:path';
import type { ExampleVariables } from '../../model/config.ts';
import { UsageError } from '../../model/errors.ts';
import { type LoadedStep, SAMPLE_CONTEXT, type StepContext, type TestCase } from '../../model/test.ts';
import { readText } from '../../text/file.ts';
import type { Json } from '../../text/json.ts';
import { lineageOf, pathFrom } from '../../text/paths.ts';
import { declarationsOf, fieldsOfKind, isRequired } from './declarations.ts';
import { filesOfModule, isModuleFolder } from './tree.ts';

export const TEST_FILE_EXTENSION = /\.(tf|tofu)test\.(hcl|json)$/;
export const PROJECT_VARIABLES = ['project', 'project_id'];

export const isTestFile = (name: string): boolean => TEST_FILE_EXTENSION.test(name) && !/^[.#]/.test(basename(name));

export const isForOpenTofu = (file: string): boolean => TEST_FILE_EXTENSION.exec(file)?.[1] === 'tofu';

/** Whether each variable of a module has a default. */
async function declaredIn(folder: string): Promise<Map<string, boolean>> {
  const declarations = await declarationsOf({ folder, files: filesOfModule(folder) });
  return new Map(fieldsOfKind(declarations, 'variable').map((variable) => [variable.name, !isRequired(variable)]));
}

/** The required variables of an example that tfvcr has no value for. */
export async function variablesToGive(folder: string): Promise<string[]> {
  const declared = await declaredIn(folder);
  const { inputs } = placeKeys(declared, SAMPLE_CONTEXT);
  return [...declared.keys()].filter((name) => !declared.get(name) && !(name in inputs) && !name.startsWith('tfvcr_'));
}

/** Gives the test's place to the variables that are named for it and have no default. */
function placeKeys(
  declared: ReadonlyMap<string, boolean>,
  context: StepContext,
): Required<Pick<LoadedStep, 'inputs' | 'variables'>> {
  const { project, region, zone } = context;
  const place = Object.entries({ project, project_id: project, region, zone }).filter(([name]) => !declared.get(name));
  return {
    inputs: Object.fromEntries(place),
    // A developer's own terraform.tfvars names a project, and must not win over that of the run.
    variables: Object.fromEntries(place.filter(([name]) => declared.has(name) && PROJECT_VARIABLES.includes(name))),
  };
}

/** A service names one folder of cassettes. The project's own folder has another name in each clone. */
function serviceOf(folder: string, root: string): string {
  const parts = pathFrom(root, folder).split('/');
  return parts.filter((part) => part !== '' && part !== '..').join('-') || 'module';
}

/** Undefined where no folder around the file is a module. A `tests` folder may have Terraform files of its own. */
export function moduleOfTestFile(file: string): string | undefined {
  const candidates = lineageOf(dirname(file)).filter(isModuleFolder);
  const [nearest, next] = candidates;
  return nearest && basename(nearest) === 'tests' && next === dirname(nearest) ? next : nearest;
}

export async function readTestFile(file: string, root: string): Promise<TestCase> {
  const directory = moduleOfTestFile(file);
  if (directory === undefined) {
    throw new UsageError(`${pathFrom(root, file)}: neither its folder nor one above it has a .tf file to test.`);
  }
  const declared = await declaredIn(directory);
  const testFile = pathFrom(directory, file);
  const [, needs] = /^\s*(?:#|\/\/)\s*tfvcr:\s*requires\b(.*)$/im.exec(readText(file)) ?? [];
  return {
    name: testFile
      .replace(/^tests\//, '')
      .replace(TEST_FILE_EXTENSION, isForOpenTofu(file) ? '-tofu' : '')
      .replaceAll('/', '-'),
    service: serviceOf(directory, root),
    provider: '',
    file,
    requires: needs === undefined ? undefined : (needs.toLowerCase().match(/[^\s,]+/g) ?? []),
    steps: (context) => [{ directory, testFile, ...placeKeys(declared, context) }],
  };
}

export interface GivenVariables {
  variables: ExampleVariables;
  /** They are meant for several examples, so each takes only those that it declares. */
  isShared: boolean;
}

/** Of `given`, a later one wins. */
export async function readExample(
  directory: string,
  root: string,
  given: readonly GivenVariables[],
  fixture?: TestCase['fixture'],
): Promise<TestCase> {
  const declared = await declaredIn(directory);
  const names = [...filesOfModule(directory).keys()];
  function variablesFor(context: StepContext): [string, Json][] {
    return given.flatMap(({ variables, isShared }) => {
      const values = Object.entries(typeof variables === 'function' ? variables(context) : variables);
      return values.filter(([name]) => declared.has(name) || !isShared);
    });
  }
  return {
    name: basename(directory),
    service: serviceOf(dirname(directory), root),
    provider: '',
    file: join(directory, names.find((name) => name === 'main.tf') ?? names[0] ?? ''),
    fixture,
    steps(context) {
      const { inputs, variables } = placeKeys(declared, context);
      return [{ directory, inputs, variables: { ...variables, ...Object.fromEntries(variablesFor(context)) } }];
    },
  };
}
