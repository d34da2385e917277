// Reads one suite file into tests.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { SAMPLE_CONTEXT, type Step, type StepContext, type TestCase } from '../model/test.ts';
import type { SuiteTest } from './define.ts';
import { errorInFile, importDefault } from './import-default.ts';
import { suiteShape, testShape } from './shapes.ts';
import { configStepShape, importStepShape, stepListShape } from './step-shapes.ts';
import { lineOf, quoted, validate } from './user-file.ts';

const importAsFirstStep = importStepShape.refine(() => false, 'an import needs a step with a config before it');

/** What a user's own function throws is a mistake in that file, and no bug in tfvcr. */
function callUserCode<T>(file: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw errorInFile(file, error);
  }
}

function stepsOf(test: SuiteTest, context: StepContext, file: string): Step[] {
  const given = callUserCode(file, () => (typeof test.steps === 'function' ? test.steps(context) : test.steps));
  const origin = { file, test: test.name };
  return validate(stepListShape, given, { ...origin, path: ['steps'] }).map((step, index): Step => {
    const at = { ...origin, path: ['steps', index] };
    if ('import' in step) return validate(index > 0 ? importStepShape : importAsFirstStep, step, at);
    const checked = validate(configStepShape, step, at);
    const { directory } = checked;
    if (directory === undefined || existsSync(resolve(dirname(file), directory))) return checked;
    const error = `there is no folder ${directory} beside the suite file`;
    return validate(
      configStepShape.refine(() => false, { path: ['directory'], error }),
      step,
      at,
    );
  });
}

export async function readSuite(file: string): Promise<TestCase[]> {
  const { service, provider, tests } = validate(suiteShape, await importDefault(file), { file });
  const names: string[] = [];
  return tests.map((given, index): TestCase => {
    const origin = typeof given.name === 'string' ? { test: given.name } : { path: ['tests', index] };
    const test = validate(testShape, given, { file, ...origin });
    names.push(test.name);
    const line = lineOf(
      file,
      names.filter((name) => name === test.name).map((name) => new RegExp(`name:\\s*${quoted(name).source}`)),
    );
    // A mistake in a step should stop the run before any test has started.
    stepsOf(test, SAMPLE_CONTEXT, file);
    const { fixture } = test;
    return {
      ...test,
      service,
      provider,
      file,
      line,
      fixture: fixture && ((context) => callUserCode(file, () => String(fixture(context)))),
      steps: (context) => stepsOf(test, context, file),
      readAgain: async () => (await readSuite(file)).find(({ name }) => name === test.name),
    };
  });
}
