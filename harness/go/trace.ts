// Interprets one Go test function, and notes each TestCase that it would hand to terraform-plugin-testing.
import type { StepContext } from '../model/test.ts';
import type { Codebase } from './code/codebase.ts';
import type { Declaration } from './code/file.ts';
import { type Position, UnreadableCode } from './code/syntax.ts';
import { invoke } from './language/calls.ts';
import { type Host, Machine } from './language/machine.ts';
import { declaredValue } from './language/names.ts';
import { type Call, dereference, type Native, type Note, Struct, Unknown, type Value } from './language/values.ts';
import { bootstrapNatives, type Surroundings } from './library/bootstrap.ts';
import { environmentNatives, randomNatives } from './library/environment.ts';
import { STANDARD_LIBRARY } from './library/standard.ts';
import { T, testingNatives } from './library/testing.ts';

/** A test or subtest, as far as it has run. */
interface Progress extends Surroundings {
  name: string;
  skip?: { when: 'always' | 'cassette'; reason: string };
  /** Reasons why the configs may not be those that Go would make. */
  doubts: Note[];
  omitted: Note[];
  /** Code that may have run steps was passed over. */
  lostTrack?: boolean;
}

export interface TracedTest extends Progress {
  /** The `resource.TestCase`. A test that never got to one has none. */
  testCase?: Struct;
  /** What the provider's own wrapper ignores in every import. */
  importIgnores: string[];
}

/** The runner starts the providers and verifies the destroy itself. */
const REPLACED_FIELDS = /^(Proto\w+|Provider)Factories$|^Providers$|^CheckDestroy$|^IsUnitTest$/;
const CHECK_FIELDS = /Checks?$|^ImportState(IdFunc|VerifyIgnore)$/;
const TEST_TYPES = /\bTest(Case|Step)$/;

const fork = (from: Progress, name: string): Progress => ({
  ...from,
  name,
  doubts: [...from.doubts],
  omitted: [...from.omitted],
  fixtures: new Map(from.fixtures),
  renames: new Map(from.renames),
  prerequisites: [...from.prerequisites],
});

export class Tracer implements Host {
  readonly tests: TracedTest[] = [];
  current: Progress;
  /** The tests that the current function has run so far. What it does after them cannot change their configs. */
  #finished: TracedTest[] = [];
  readonly #withChecks: boolean;
  readonly #natives: Record<string, Native>[];

  constructor(name: string, context: StepContext, withChecks: boolean) {
    this.current = { name, doubts: [], omitted: [], fixtures: new Map(), renames: new Map(), prerequisites: [] };
    this.#withChecks = withChecks;
    this.#natives = [
      STANDARD_LIBRARY,
      testingNatives(this),
      environmentNatives(context),
      randomNatives(context),
      bootstrapNatives(context, () => this.current),
    ];
  }

  /** Helpers have moved between packages and changed case over the years, so a bare name is enough. */
  native(name: string): Native | undefined {
    const key = name.includes('.') ? name : name.charAt(0).toUpperCase() + name.slice(1);
    return this.#natives.find((natives) => Object.hasOwn(natives, key))?.[key];
  }

  skipsField(type: string, field: string): boolean {
    if (!TEST_TYPES.test(type)) return false;
    return REPLACED_FIELDS.test(field) || (!this.#withChecks && field !== 'PreCheck' && CHECK_FIELDS.test(field));
  }

  doubt(note: Note): void {
    this.current.doubts.push(note);
    for (const test of this.#finished) test.omitted.push(note);
  }

  /** Steps that go to an unknown runner cannot be run, but they still show which fields are tested. */
  unknownCall(args: Value[], note: Note, call: Call): void {
    const isTestValue = (value: Value): boolean => value instanceof Struct && TEST_TYPES.test(value.type);
    const found = args.find((arg) => isTestValue(arg) || (Array.isArray(arg) && arg.some(isTestValue)));
    if (args.some((arg) => dereference(arg) === T.value)) this.current.lostTrack = true;
    if (!found) return;
    this.doubt(note);
    this.runCase([Array.isArray(found) ? new Struct('TestCase', [['Steps', found]]) : found], call);
  }

  runCase(args: Value[], call: Call, importIgnores: string[] = []): Value | undefined {
    const testCase = dereference(args.at(-1) ?? null);
    if (!(testCase instanceof Struct)) return undefined;
    const preCheck = testCase.fields.get('PreCheck');
    if (preCheck) {
      // The configs are made already, so what cannot be done here leaves them sound.
      const known = this.current.doubts.length;
      const result = invoke(preCheck, [], call);
      if (result instanceof Unknown) this.doubt(result.note);
      this.current.omitted.push(...this.current.doubts.splice(known));
    }
    const test = { ...fork(this.current, this.#freeName(this.current.name)), testCase, importIgnores };
    this.tests.push(test);
    this.#finished.push(test);
    return null;
  }

  /** As Go numbers subtests of the same name. Letter case is not enough to tell cassettes apart. */
  #freeName(name: string): string {
    const taken = this.tests.filter(
      (test) => test.name.replace(/#\d+$/, '').toLowerCase() === name.toLowerCase(),
    ).length;
    return taken === 0 ? name : `${name}#${String(taken).padStart(2, '0')}`;
  }

  /** Runs a test function. One that stops short of any TestCase is kept, so that it does not vanish. */
  runFunction(progress: Progress, position: Position, run: () => Value): void {
    const [parent, finished, count] = [this.current, this.#finished, this.tests.length];
    [this.current, this.#finished] = [progress, []];
    try {
      const result = run();
      if (result instanceof Unknown) this.doubt(result.note);
    } catch (error) {
      // A RangeError is a number, a text or a stack beyond what JavaScript holds.
      if (!(error instanceof UnreadableCode || error instanceof RangeError)) throw error;
      progress.lostTrack = true;
      this.doubt({ position: error instanceof UnreadableCode ? error.position : position, message: error.message });
    }
    if (this.tests.length === count) this.tests.push({ ...progress, importIgnores: [] });
    else if (this.#finished.length === 0) {
      // A loop of subtests that was cut short, or an assertion after them.
      for (const test of this.tests.slice(count)) test.omitted.push(...progress.doubts);
    }
    [this.current, this.#finished] = [parent, finished];
  }

  runSubtest(name: string, position: Position, run: () => Value): void {
    // The name becomes part of a cassette's path.
    const part = name.replace(/^\.|[^\p{L}\p{N}.,=+-]/gu, '_');
    this.runFunction(fork(this.current, `${this.current.name}/${part}`), position, run);
  }
}

export interface TestFunction {
  codebase: Codebase;
  name: string;
  declaration: Declaration;
}

export function traceTest(test: TestFunction, context: StepContext, withChecks: boolean): TracedTest[] {
  const { codebase, name, declaration } = test;
  const tracer = new Tracer(name, context, withChecks);
  const machine = new Machine(codebase, tracer);
  tracer.runFunction(tracer.current, declaration, () => {
    const site = codebase.syntax(declaration);
    return invoke(declaredValue(declaration, name, machine) ?? null, [T], { machine, site, discarded: true });
  });
  return tracer.tests;
}
