// Brings suites and Go tests into one shape: a test with the HCL of each of its steps.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type GoReader, type GoTestOutline, openGoReader } from '../../go/read-tests.ts';
import { UsageError } from '../../model/errors.ts';
import { isImportStep, plansChanges, SAMPLE_CONTEXT, type SourceNote, type TestCase } from '../../model/test.ts';
import { readText } from '../../text/file.ts';
import type { ReachedTypes } from './go-search.ts';

export interface HclText {
  hcl: string;
  file: string;
  /** Where the step is written. Absent for a .tf file, whose lines are those of the HCL. */
  line?: number;
}

export interface ReadTest {
  /** For a Go test only its identity: an ExactReader has the test as the runner sees it. */
  test: TestCase;
  /** Only those whose config the cloud gets to hold: one that is refused or destroyed proves none of its fields. */
  steps: HclText[][];
  /** The test may set more than `steps` show. */
  unreadable: SourceNote[];
  /** The resource types that it may configure. */
  mayUse(type: string): boolean;
}

export function readSuiteTest(test: TestCase): ReadTest {
  const { file, line = 1 } = test;
  const steps = test.steps(SAMPLE_CONTEXT).flatMap((step) => {
    if (isImportStep(step) || step.expectError || step.destroy || plansChanges(step)) return [];
    if (step.directory === undefined) return [[{ hcl: step.config ?? '', file, line }]];
    return [moduleTexts(resolve(dirname(file), step.directory))];
  });
  return { test, steps, unreadable: [], mayUse: (type) => steps.flat().some(({ hcl }) => hcl.includes(type)) };
}

/** The .tf files of a module, and of the local modules that it calls. */
function moduleTexts(root: string): HclText[] {
  const folders = new Set([root]);
  const texts: HclText[] = [];
  for (const folder of folders) {
    for (const name of readdirSync(folder).filter((candidate) => candidate.endsWith('.tf'))) {
      const file = join(folder, name);
      const hcl = readText(file);
      texts.push({ hcl, file });
      for (const [, path = ''] of hcl.matchAll(/^\s*source\s*=\s*"(\.\.?(?:\/[^"]*)?)"/gm)) {
        if (existsSync(`${resolve(folder, path)}/.`)) folders.add(resolve(folder, path));
      }
    }
  }
  return texts;
}

/** One file after the other, so that only one file's configs are in memory. */
export async function* readGoTestConfigs(reach: ReachedTypes): AsyncGenerator<ReadTest> {
  if (reach.size === 0) return;
  const reader = await openGoReader();
  for (const [file, tests] of reach) {
    for (const { configs, unreadable, ...identity } of outlinesOf(reader, file, [...tests.keys()])) {
      const types = tests.get(functionOf(identity.name));
      const test = { ...identity, steps: () => [] };
      const steps = configs.filter(({ isUnapplied }) => !isUnapplied).map((config) => [config]);
      yield { test, steps, unreadable, mayUse: (type) => types?.has(type) ?? false };
    }
  }
}

/** A subtest is named `TestFunction/part`. */
export const functionOf = (name: string): string => name.split('/')[0] ?? name;

/** A file that cannot be read at all spoils its own tests and no others. */
function outlinesOf(reader: GoReader, file: string, names: readonly string[]): GoTestOutline[] {
  try {
    return reader.outlines(file, (name) => names.includes(name));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const unreadable = [{ file, line: 1, message: error.message.replace(file, '').replace(/^(:\d+:)?\s*/, '') }];
    return names.map((name) => ({ name, service: '', provider: '', file, line: 1, configs: [], unreadable }));
  }
}

/** The tests of one Go function, as the runner would read them. It takes longer than their outlines do. */
export type ExactReader = (file: string, functionName: string) => TestCase[];

export async function openExactReader(): Promise<ExactReader> {
  const reader = await openGoReader();
  function read(file: string, name: string): TestCase[] {
    try {
      return reader.tests(file, (other) => other === name);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return [unreadableTest({ name, service: '', provider: '', file }, 'its file cannot be read')];
    }
  }
  const known = new Map<string, TestCase[]>();
  return (file, name) => {
    const key = `${file} ${name}`;
    const tests = known.get(key) ?? read(file, name);
    known.set(key, tests);
    return tests;
  };
}

export const unreadableTest = (identity: Omit<TestCase, 'steps'>, reason: string): TestCase => ({
  ...identity,
  skip: { when: 'unreadable', reason },
  steps: () => [],
});
