// Interprets one Go test function, and notes each TestCase that it would hand to terraform-plugin-testing.
import { dirname } from 'node:path';
import type { StepContext } from '../model/test.ts';
import type { Codebase } from './code/codebase.ts';
import type { Declaration } from './code/file.ts';
import { type Position, type Syntax, UnreadableCode } from './code/syntax.ts';
import { invoke } from './language/calls.ts';
import { type Host, Machine, Panic } from './language/machine.ts';
import { functionOf } from './language/names.ts';
import { forgetWhatClosuresChange, isShared, isTestingT, reachableFrom, watch } from './language/sharing.ts';
import { elementsIn } from './language/slices.ts';
import { snapshot } from './language/snapshot.ts';
import type { GoType } from './language/types.ts';
import {
  type Call,
  Closure,
  dereference,
  dynamicValue,
  type Native,
  type Note,
  Spread,
  Struct,
  Unknown,
  type Value,
  withoutType,
} from './language/values.ts';
import { bootstrapNatives, type Needs } from './library/bootstrap.ts';
import { environmentNatives, randomNatives } from './library/environment.ts';
import { FOREIGN_TYPES } from './library/foreign-types.ts';
import { isSharedHelper } from './library/helpers.ts';
import { STANDARD_LIBRARY } from './library/standard.ts';
import { newT, testingNatives } from './library/testing.ts';

/** A test or subtest, as far as it has run. */
interface Progress extends Needs {
  name: string;
  /** What `t.Name()` returns, where that is known. */
  nameInGo?: string;
  skip?: { when: 'always' | 'cassette'; reason: string; isAssumed?: true };
  /** A `t.Fatal`, a panic or the like that every run in Go comes to. */
  failure?: Note;
  /** Reasons why the configs may not be those that Go would make. */
  doubts: Note[];
  omitted: Note[];
  /** Code was passed over that may have skipped the test or taken it down another path. */
  isOffTrack?: boolean;
  /** Code that may have run steps was passed over. */
  lostTrack?: boolean;
  /** It has read a variable, drawn a random value or asked for a shared resource, as no unit test does. */
  hasReadInput?: boolean;
  isParallel?: boolean;
  /** `t.Parallel` has been called, by the test itself or by `resource.ParallelTest`. */
  hasCalledParallel?: boolean;
}

export interface TracedTest extends Progress {
  /** A snapshot of the `resource.TestCase`. A test that never got to one has none. */
  testCase?: Struct;
  /** What the provider's own wrapper ignores in every import. */
  importIgnores: string[];
}

/** What the tracer keeps while one test function or subtest runs. */
interface Run {
  progress: Progress;
  /** The tests that it and its subtests have run so far. What it does after them cannot change their configs. */
  tests: TracedTest[];
  subtestNames: Set<string>;
  /** Go holds a parallel subtest back until its parent has returned. These look at what changed meanwhile. */
  atEnd: (() => void)[];
}

/** The runner starts the providers and verifies the destroy itself. */
const REPLACED_FIELDS = /^(Proto\w+|Provider)Factories$|^Providers$|^CheckDestroy$|^IsUnitTest$/;
const CHECK_FIELDS = /Checks?$|^ImportState(IdFunc|VerifyIgnore)$/;
const TEST_TYPES = /\bTest(Case|Step)$/;

/** The functions of these packages of terraform-plugin-testing only keep their arguments for the steps. */
const CHECK_PACKAGES =
  /^(resource\.(Test|Compose)|(plancheck|statecheck|querycheck|queryfilter|knownvalue|tfjsonpath)\.)/;

const hasTestCase = ({ text }: Syntax): boolean => text.includes('TestCase{');

const newRun = (progress: Progress): Run => ({ progress, tests: [], subtestNames: new Set(), atEnd: [] });

const fork = (from: Progress, name: string): Progress => ({
  ...from,
  name,
  doubts: [...from.doubts],
  omitted: [...from.omitted],
  fixtures: new Map(from.fixtures),
  renames: new Map(from.renames),
  prerequisites: [...from.prerequisites],
});

/** Marks the results of these natives as differing from run to run. */
function asInputs(natives: Record<string, Native>, tracer: Tracer): Record<string, Native> {
  const asInput =
    (native: Native): Native =>
    (args, call) => {
      call.machine.hasInput = true;
      tracer.current.hasReadInput = true;
      return native(args, call);
    };
  return Object.fromEntries(Object.entries(natives).map(([name, native]) => [name, asInput(native)]));
}

export class Tracer implements Host {
  readonly tests: TracedTest[] = [];
  #run: Run;
  readonly #withChecks: boolean;
  readonly #natives: Record<string, Native>[];

  constructor(name: string, context: StepContext, withChecks: boolean) {
    const surroundings = { fixtures: new Map(), renames: new Map(), prerequisites: [] };
    this.#run = newRun({ name, nameInGo: name, doubts: [], omitted: [], ...surroundings });
    this.#withChecks = withChecks;
    this.#natives = [
      STANDARD_LIBRARY,
      testingNatives(this),
      asInputs(environmentNatives(context), this),
      asInputs(randomNatives(context), this),
      asInputs(
        bootstrapNatives(context, () => this.current),
        this,
      ),
    ];
  }

  get current(): Progress {
    return this.#run.progress;
  }

  native(name: string): Native | undefined {
    return this.#natives.find((natives) => Object.hasOwn(natives, name))?.[name];
  }

  /** Helpers have moved between packages and changed case over the years, so a bare name is enough. */
  helper(name: string, declaration: Declaration | undefined): Native | undefined {
    const native = this.native(name.charAt(0).toUpperCase() + name.slice(1));
    return native && (!declaration || isSharedHelper(declaration)) ? native : undefined;
  }

  foreignType(name: string): GoType | undefined {
    return FOREIGN_TYPES.get(name);
  }

  skipsField(type: string, field: string, code: Syntax): boolean {
    if (!TEST_TYPES.test(type)) return false;
    const isCheck = field !== 'PreCheck' && CHECK_FIELDS.test(field);
    return REPLACED_FIELDS.test(field) || (!this.#withChecks && isCheck && !hasTestCase(code));
  }

  isOnTrack(): boolean {
    return !this.current.isOffTrack && this.current.skip?.when !== 'always';
  }

  doubt(note: Note): void {
    this.current.doubts.push(note);
    this.current.isOffTrack = true;
    for (const test of this.#run.tests) test.omitted.push(note);
  }

  /** Something is left undone that cannot change a config, but could fail the test in Go. */
  omit(note: Note): void {
    for (const test of [this.current, ...this.#run.tests]) test.omitted.push(note);
  }

  unknownCall(callee: Unknown, args: Value[], call: Call): void {
    if (CHECK_PACKAGES.test(callee.symbol ?? '') && !callee.args) return;
    if (isShared([callee, ...args])) this.doubt(callee.note);
    if (args.some((arg) => reachableFrom(arg).some(isTestingT))) {
      this.current.lostTrack = true;
      this.current.isOffTrack = true;
      this.omit(callee.note);
    }
    // Steps that go to an unknown runner cannot be run, but they still show which fields are tested.
    const testCase = args.map(asTestCase).find(Boolean);
    if (!testCase) return;
    this.doubt(callee.note);
    this.runCase(testCase, call);
  }

  runCase(argument: Value, call: Call, importIgnores: string[] = []): Value | undefined {
    const struct = dereference(argument);
    if (!(struct instanceof Struct)) return undefined;
    this.#runPreCheck(struct.fields.get('PreCheck') ?? null, call);
    const own = snapshot(struct, call) as Struct;
    const testCase = this.#withChecks ? own : this.#withNestedSteps(own, call);
    const test = { ...fork(this.current, this.#freeName(this.current.name)), testCase, importIgnores };
    this.tests.push(test);
    this.#run.tests.push(test);
    const unknown = call.machine.unknown(call.site, 'Go code in these steps may change a variable that is used later');
    forgetWhatClosuresChange(struct.withField('PreCheck', null), unknown, call);
    return null;
  }

  /** A check may run a whole `TestCase` of its own. Only Go can carry that out, but a review wants its configs. */
  #withNestedSteps(testCase: Struct, call: Call): Struct {
    const steps = testCase.fields.get('Steps');
    if (!Array.isArray(steps)) return testCase;
    const closures = steps.flatMap((step) => (step instanceof Struct ? closuresIn(step.fields.get('Check')) : []));
    const nested = closures
      .filter((closure) => hasTestCase(closure.syntax()))
      .flatMap((closure) => {
        const [all, ofRun] = [this.tests.length, this.#run.tests.length];
        invoke(closure, [call.machine.unknown(closure.syntax())], call);
        this.#run.tests.splice(ofRun);
        return this.tests.splice(all).flatMap((test) => test.testCase?.fields.get('Steps') ?? []);
      });
    return nested.length > 0 ? testCase.withField('Steps', [...steps, ...nested]) : testCase;
  }

  /** The configs are made already, so what cannot be done in `PreCheck` leaves them sound. */
  #runPreCheck(preCheck: Value, call: Call): void {
    if (withoutType(preCheck) === null) return;
    const known = this.current.doubts.length;
    const result = invoke(preCheck, [], call);
    if (result instanceof Unknown) this.doubt(result.note);
    this.current.omitted.push(...this.current.doubts.splice(known));
  }

  /** As Go numbers subtests of the same name. Letter case is not enough to tell cassettes apart. */
  #freeName(name: string): string {
    const isSame = (test: TracedTest): boolean => test.name.replace(/#\d+$/, '').toLowerCase() === name.toLowerCase();
    const taken = this.tests.filter(isSame).length;
    return taken === 0 ? name : `${name}#${String(taken).padStart(2, '0')}`;
  }

  /** Runs the function of the current test. One that stops short of any TestCase is kept, so that it does not vanish. */
  runFunction(position: Position, body: () => Value): void {
    const { progress, tests, atEnd } = this.#run;
    try {
      const result = body();
      if (result instanceof Unknown) this.doubt(result.note);
    } catch (error) {
      this.#stopAt(error, position);
    }
    for (const look of atEnd) look();
    for (const test of tests) test.failure ??= progress.failure;
    if (tests.length > 0) return;
    const test = { ...fork(progress, this.#freeName(progress.name)), importIgnores: [] };
    this.tests.push(test);
    tests.push(test);
  }

  #stopAt(error: unknown, position: Position): void {
    // A deferred call that was not followed may have recovered.
    if (error instanceof Panic && this.isOnTrack()) this.current.failure ??= error.note;
    else if (error instanceof Panic) this.doubt(error.note);
    else if (error instanceof UnreadableCode) this.doubt({ position: error.position, message: error.message });
    // A RangeError is a number, a text or a stack beyond what JavaScript holds.
    else if (error instanceof RangeError) this.doubt({ position, message: error.message });
    else throw error;
    this.current.lostTrack = true;
  }

  /** `t.Run`. Its result says whether the subtest passed, which is known only once its steps have run. */
  runSubtest(name: string | undefined, body: Value, t: Value, call: Call): Value {
    const parent = this.#run;
    const child = newRun(this.#subtestProgress(name));
    const hasChanged = watch(body);
    this.#run = child;
    this.runFunction(call.site, () => invoke(body, [t], call));
    this.#run = parent;

    const { progress } = child;
    const newDoubts = progress.doubts.slice(this.current.doubts.length);
    // A subtest without steps is not listed, so what it may assert counts against the others.
    const isUnlisted = !progress.lostTrack && !child.tests.some((test) => test.testCase);
    if (isUnlisted) for (const note of newDoubts) this.omit(note);
    parent.tests.push(...child.tests);

    const { machine, site } = call;
    const mayDiffer = newDoubts.length > 0 || progress.skip?.when === 'always' || progress.failure !== undefined;
    if (mayDiffer || (progress.isParallel && hasChanged())) {
      const unknown = machine.unknown(site, 'this subtest may change a variable that is used later');
      forgetWhatClosuresChange(body, unknown, call);
    }
    if (progress.isParallel) {
      const hasChangedSince = watch(body);
      const note = machine.note(site, 'a variable of this parallel subtest changes before Go runs it');
      parent.atEnd.push(() => {
        if (hasChangedSince()) for (const test of child.tests) distrust(test, note);
      });
    }
    return call.discarded ? null : machine.unknown(site, 'whether a subtest passes is not known');
  }

  #subtestProgress(name: string | undefined): Progress {
    const { progress, subtestNames } = this.#run;
    // The name becomes part of a cassette's path.
    const part = (name ?? 'unknown').replace(/^\.|[^\p{L}\p{N}.,=+-]/gu, '_');
    const isAsInGo = part !== '' && part === name?.replaceAll(' ', '_') && !subtestNames.has(part);
    subtestNames.add(part);
    const nameInGo = isAsInGo && progress.nameInGo ? `${progress.nameInGo}/${part}` : undefined;
    return { ...fork(progress, `${progress.name}/${part}`), nameInGo, isParallel: false, hasCalledParallel: false };
  }
}

/** All that was worked out for this test may be wrong, its failure too. */
function distrust(test: TracedTest, note: Note): void {
  test.doubts.push(note);
  test.failure = undefined;
}

/** A check itself, or those that it is composed of. */
function closuresIn(check: Value | undefined): Closure[] {
  if (check instanceof Unknown) return (check.args ?? []).flatMap(closuresIn);
  return check instanceof Closure ? [check] : [];
}

const isTestValue = (value: Value): boolean => value instanceof Struct && TEST_TYPES.test(value.type);

function asTestCase(argument: Value): Value | undefined {
  const value = argument instanceof Spread ? argument.slice : dynamicValue(argument);
  if (isTestValue(value)) return value;
  return elementsIn(value)?.some(isTestValue) ? new Struct('TestCase', [['Steps', value]]) : undefined;
}

export interface TestFunction {
  codebase: Codebase;
  name: string;
  declaration: Declaration;
}

export function traceTest(test: TestFunction, context: StepContext, withChecks: boolean): TracedTest[] {
  const { codebase, name, declaration } = test;
  const tracer = new Tracer(name, context, withChecks);
  const machine = new Machine(codebase, tracer, declaration.file);
  const setter = codebase.startup(dirname(declaration.file.path), 'tests').findRunnerOf('Setenv');
  if (setter) tracer.doubt({ position: setter, message: 'the environment is changed before the tests start' });
  tracer.runFunction(declaration, () => {
    const site = codebase.syntax(declaration);
    return invoke(functionOf(declaration, name, machine), [newT()], { machine, site, discarded: true });
  });
  // Code that was passed over may start more subtests, so Go has to run the whole function.
  if (tracer.current.lostTrack) for (const traced of tracer.tests) traced.nameInGo = undefined;
  return tracer.tests;
}
