// Stands in for Go's `testing` package, for terraform-plugin-testing's entry points, and for the providers' wrappers.
import {
  type Call,
  guessOf,
  type Native,
  type NativeCall,
  Struct,
  type Text,
  Unknown,
  type Value,
  variableOf,
} from '../language/values.ts';
import type { Tracer } from '../trace.ts';
import { FOREIGN_TYPES } from './foreign-types.ts';
import { nprintf, sprintf, sprintSpaced } from './format.ts';
import { nothing } from './standard.ts';

/** The `t` of a test and of its subtests: the tracer knows which one is running. */
export const newT = (): Value =>
  variableOf(Object.assign(new Struct('testing.T'), { goType: FOREIGN_TYPES.get('testing.T') }));

/** What `VcrTest` adds to the `ImportStateVerifyIgnore` of every step. */
const VCR_IMPORT_IGNORES = ['terraform_labels', 'deletion_policy'];

/** The message that a method of `t` is given, as in `t.Fatal(args…)` and in `t.Fatalf(format, args…)`. */
type Wording = (call: NativeCall) => Text | undefined;
const spaced: Wording = (call) => sprintSpaced(call.operands.slice(1), call);
const formatted: Wording = (call) => sprintf(call.operands.slice(1), call);

/** Interpretation goes on after a skip, because a review wants the configs of skipped tests too. */
function skip({ current }: Tracer, when: 'always' | 'cassette', message: Text | undefined, call: Call): null {
  const { file, start } = call.machine.blame(call.site);
  const reason = (message && guessOf(message)) || file.commentAt(start) || (when === 'always' ? 't.Skip' : 'SkipIfVcr');
  const isAssumed = when === 'always' && call.machine.frames.some((frame) => frame.dependsOnInput);
  if (current.skip?.when !== 'always') current.skip = { when, reason, ...(isAssumed && { isAssumed }) };
  return null;
}

/** It goes on after a `t.Fatal` too, to find the subtests that the failure belongs to. */
function fail(tracer: Tracer, message: Text | undefined, { machine, site }: Call): null {
  if (machine.isCertain()) {
    const detail = typeof message === 'string' && message ? `: ${message}` : '';
    tracer.current.failure ??= machine.note(site, `the test reports a failure${detail}`);
  } else {
    const note = machine.note(site, 'the test may report a failure here');
    // The configs of a test that has skipped itself are still sound, for a user who overrides the skip.
    if (tracer.current.skip?.when === 'always') tracer.omit(note);
    else tracer.doubt(note);
  }
  return null;
}

export function testingNatives(tracer: Tracer): Record<string, Native> {
  const runCase: Native = (_args, call) => tracer.runCase(call.operands.at(-1) ?? null, call);
  function callParallel(call: Call): void {
    if (tracer.current.hasCalledParallel) fail(tracer, 't.Parallel called multiple times', call);
    tracer.current.hasCalledParallel = true;
  }
  const runInParallel: Native = (args, call) => {
    callParallel(call);
    return runCase(args, call);
  };
  const failWith =
    (wording: Wording): Native =>
    (_args, call) =>
      fail(tracer, wording(call), call);
  const skipWith =
    (wording: Wording): Native =>
    (_args, call) =>
      skip(tracer, 'always', wording(call), call);
  return {
    'testing.Short': () => false,
    'testing.T.Parallel'(_args, call) {
      callParallel(call);
      tracer.current.isParallel = true;
      return null;
    },
    'testing.T.Helper': nothing,
    'testing.T.Log': nothing,
    'testing.T.Logf': nothing,
    'testing.T.Fail': failWith(spaced),
    'testing.T.FailNow': failWith(spaced),
    'testing.T.Error': failWith(spaced),
    'testing.T.Errorf': failWith(formatted),
    'testing.T.Fatal': failWith(spaced),
    'testing.T.Fatalf': failWith(formatted),
    'testing.T.Name': () => tracer.current.nameInGo,
    'testing.T.SkipNow': skipWith(spaced),
    'testing.T.Skip': skipWith(spaced),
    'testing.T.Skipf': skipWith(formatted),
    'testing.T.Cleanup'(_args, { machine, site }) {
      tracer.omit(machine.note(site, 't.Cleanup is not run'));
      return null;
    },
    'testing.T.Run'([, name], call) {
      const [t = null, , body = null] = call.operands;
      return tracer.runSubtest(typeof name === 'string' ? name : undefined, body, t, call);
    },
    'resource.Test': runCase,
    'resource.ParallelTest': runInParallel,
    'resource.UnitTest': runCase,
    'TestData.runAcceptanceTest': runInParallel,
    'TestData.runAcceptanceSequentialTest': runCase,
    VcrTest: (_args, call) => tracer.runCase(call.operands.at(-1) ?? null, call, VCR_IMPORT_IGNORES),
    SkipIfVcr: (_args, call) => skip(tracer, 'cassette', '', call),
    Nprintf: (_args, call) => nprintf(call.operands, call),
    ExpectNoDelete: (args, { machine, site }) =>
      new Unknown(machine.note(site, 'ExpectNoDelete is not supported here'), { symbol: 'ExpectNoDelete', args }),
    // These only demand credentials.
    AccTestPreCheck: nothing,
    TestAccPreCheck: nothing,
    PreCheck: nothing,
  };
}
