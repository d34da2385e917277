// Reads a provider's Go acceptance tests, with no Go toolchain: exactly for a run, or leniently for a review.
import { basename, dirname, resolve } from 'node:path';
import { codeOf, TestFailure, UsageError } from '../model/errors.ts';
import { SAMPLE_CONTEXT, type SourceNote, type StepContext, type TestCase } from '../model/test.ts';
import { type Codebase, newCodebase } from './code/codebase.ts';
import { GoFile, TEST_FUNCTION, textOf } from './code/file.ts';
import type { Note } from './language/values.ts';
import { type GoTestOutline, locate, outlineConfigs, sourceNote } from './outline.ts';
import { translateSteps } from './steps.ts';
import { terratestsIn, usesTerratest } from './terratest.ts';
import { type TestFunction, type TracedTest, traceTest } from './trace.ts';

export type { GoTestOutline, OutlinedConfig } from './outline.ts';

/** Reads any number of files, and shares their helpers between them. `wanted` picks test functions by name. */
export interface GoReader {
  /** Tests to run. One whose steps are not certain has `skip.when === 'unreadable'` and no steps. */
  tests(file: string, wanted?: (name: string) => boolean): TestCase[];
  /** What each test's configs set, with placeholders for unknown values. Checks are not evaluated. */
  outlines(file: string, wanted?: (name: string) => boolean): GoTestOutline[];
}

/** `index` is its place among all that its function came to. */
interface Traced {
  test: TracedTest;
  index: number;
}

export async function openGoReader(): Promise<GoReader> {
  const codebase = await newCodebase();
  const reader =
    <T>(withChecks: boolean, describe: (tests: Traced[], from: TestFunction) => T[]) =>
    (path: string, wanted: (name: string) => boolean = () => true): T[] => {
      const file = openFile(codebase, resolve(path));
      const tests = testFunctions(file)
        .filter(({ name }) => wanted(name))
        .flatMap((found) => {
          const from = { ...found, codebase };
          const traced = traceTest(from, SAMPLE_CONTEXT, withChecks).map((test, index) => ({ test, index }));
          return describe(
            traced.filter(({ test }) => isAcceptanceTest(test, from)),
            from,
          );
        });
      codebase.release(file);
      return tests;
    };
  const readTests = reader(true, toTestCases);
  return {
    tests(path, wanted = () => true) {
      const file = openFile(codebase, resolve(path));
      if (!usesTerratest(file)) return readTests(path, wanted);
      return terratestsIn(file, codebase.module(dirname(file.path))?.root).filter(({ name }) => wanted(name));
    },
    outlines: reader(false, (tests, from) => tests.map(({ test }) => toOutline(test, from))),
  };
}

export const readGoTests = async (file: string): Promise<TestCase[]> => (await openGoReader()).tests(file);

/** The names of the test functions in Go code, such as a file's text at another commit. */
export const goTestNames = (text: string): string[] =>
  testFunctions(new GoFile('_test.go', text)).map(({ name }) => name);

function openFile(codebase: Codebase, path: string): GoFile {
  try {
    const file = codebase.file(path);
    if (!file.packageName)
      throw new UsageError(`${path}:1: this is not Go source, for it has no package clause on a line of its own`);
    return file;
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new UsageError(`${path} cannot be read (${codeOf(error)})`);
  }
}

const ACCEPTANCE_NAME = /^TestAcc(?![a-z])/;

/** A test with another name than `TestAcc…` may have steps too, if it hands its `t` on in a file that has some. */
function testFunctions(file: GoFile): Omit<TestFunction, 'codebase'>[] {
  const hasSteps = /\bTest(Step|Case)\{/.test(file.text);
  return [...file.declarations].flatMap(([name, declaration]) => {
    const code = textOf(declaration);
    const [signature, t] = TEST_FUNCTION.exec(code) ?? [];
    if (!signature) return [];
    const handsOn = (): boolean => new RegExp(`[(,]\\s*${t}\\s*[,)]|\\.Run\\(`).test(code);
    return ACCEPTANCE_NAME.test(name) || (hasSteps && handsOn()) ? [{ name, declaration }] : [];
  });
}

/** A function that reaches no TestCase is a unit test, unless it looks like more and Go may get further than tfvcr did. */
function isAcceptanceTest(test: TracedTest, { declaration }: TestFunction): boolean {
  const mayUseCloud = test.hasReadInput === true && !test.name.includes('/');
  const mayHaveSteps = test.lostTrack || test.skip?.when === 'always' || mayUseCloud;
  if (test.testCase || (mayHaveSteps && ACCEPTANCE_NAME.test(test.name))) return true;
  if (test.failure && (ACCEPTANCE_NAME.test(test.name) || test.name.includes('/'))) return true;
  const stoppedShort = test.doubts.length > 0 || test.skip !== undefined || test.failure !== undefined || mayUseCloud;
  return stoppedShort && textOf(declaration).includes('TestStep{');
}

function identify(
  test: TracedTest,
  { codebase, declaration }: TestFunction,
): Omit<GoTestOutline, 'configs' | 'unreadable'> {
  const folder = dirname(declaration.file.path);
  const origin = [codebase.module(folder)?.path ?? '', ...declaration.file.imports.values()].join('\n');
  const provider = /terraform-provider-([\w-]+)/.exec(origin)?.[1] ?? 'google';
  return {
    name: test.name,
    service: basename(folder),
    provider,
    ...locate(declaration),
    ...(test.skip && { skip: test.skip }),
  };
}

const toOutline = (test: TracedTest, from: TestFunction): GoTestOutline => ({
  ...identify(test, from),
  ...outlineConfigs(test, from.declaration),
});

function describeNote(note: Note): string {
  const { file, line, message } = sourceNote(note);
  return `${basename(file)}:${line}: ${message}`;
}

function distinct(notes: Note[]): SourceNote[] {
  return [...new Map(notes.map((note) => [describeNote(note), sourceNote(note)])).values()];
}

/** The tests of one function. */
function toTestCases(traced: readonly Traced[], from: TestFunction): TestCase[] {
  const runsWhole = traced.some(({ test }) => test.name !== test.nameInGo);
  const outline = (test: TracedTest): string[] => outlineConfigs(test, from.declaration).configs.map(({ hcl }) => hcl);
  const cases = traced.map(({ test, index }) => toTestCase(test, from, index));
  return traced.map(({ test }, position) => {
    const configs = runsWhole && position === 0 ? traced.flatMap((it) => outline(it.test)) : outline(test);
    const go = {
      name: runsWhole ? from.name : test.name,
      runsWithin: runsWhole && position > 0 ? traced[0]?.test.name : undefined,
      together: runsWhole ? cases : [],
      moduleRoot: from.codebase.module(dirname(from.declaration.file.path))?.root,
      configs: () => configs,
    };
    return { ...(cases[position] as TestCase), go };
  });
}

function toTestCase(sample: TracedTest, from: TestFunction, index: number): TestCase {
  const identity = identify(sample, from);
  if (sample.failure) {
    const { skip: _skip, ...unskipped } = identity;
    return { ...unskipped, certainFailure: sourceNote(sample.failure), steps: () => [] };
  }
  const { doubts, omitted, failure } = translateSteps(sample, from.declaration);
  if (doubts[0]) {
    // Also where the test skips itself, because a user can override that skip.
    const reason =
      describeNote(doubts[0]) + (sample.skip?.when === 'always' ? `; and it skips: ${sample.skip.reason}` : '');
    const skipsItself = sample.skip?.when === 'always' || undefined;
    return { ...identity, skip: { when: 'unreadable', reason, skipsItself }, steps: () => [] };
  }
  if (failure) return { ...identity, certainFailure: sourceNote(failure), steps: () => [] };

  /** Real names may lead the test down another path than the sample's did. */
  function retrace(context: StepContext): TracedTest & ReturnType<typeof translateSteps> {
    const test = traceTest(from, context, true)[index];
    const translation = test && translateSteps(test, from.declaration);
    if (
      test &&
      !test.failure &&
      translation?.doubts.length === 0 &&
      !translation.failure &&
      translation.omitted.length <= omitted.length
    ) {
      return { ...test, ...translation };
    }
    throw new TestFailure('crash', `${identity.name} cannot be read with this run's project and random names`);
  }

  return {
    ...identity,
    ...(omitted.length > 0 && { omitted: distinct(omitted) }),
    ...(sample.prerequisites.length > 0 && { prerequisites: distinct(sample.prerequisites) }),
    ...(sample.fixtures.size > 0 && {
      fixture: (context) => [...retrace(context).fixtures.values()].map(({ hcl }) => hcl).join('\n'),
    }),
    steps: (context) => retrace(context).steps,
  };
}
