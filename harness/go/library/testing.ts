// Stands in for Go's `testing` package, for terraform-plugin-testing's entry points, and for the providers' wrappers.
import { invoke } from '../language/calls.ts';
import {
  type Call,
  guessOf,
  type Native,
  Pointer,
  Struct,
  type Text,
  Unknown,
  type Value,
} from '../language/values.ts';
import type { Tracer } from '../trace.ts';
import { nprintf, sprintf } from './format.ts';
import { faultAt, nothing } from './standard.ts';

/** The `t` of every test: the tracer knows which one is running. */
export const T = new Pointer(new Struct('testing.T'));

/** Interpretation goes on after a skip, because a review wants the configs of skipped tests too. */
function skip({ current }: Tracer, when: 'always' | 'cassette', message: Text | undefined, call: Call): null {
  const { file, start } = call.machine.blame(call.site);
  const reason = (message && guessOf(message)) || file.commentAt(start) || (when === 'always' ? 't.Skip' : 'SkipIfVcr');
  if (current.skip?.when !== 'always') current.skip = { when, reason };
  return null;
}

const fail: Native = (_args, { machine, site }) => machine.unknown(site, 'the test reports a failure here');

const spaced = (args: Value[]): Value[] => [args.map(() => '%v').join(' '), ...args];

export function testingNatives(tracer: Tracer): Record<string, Native> {
  const runCase: Native = (args, call) => tracer.runCase(args, call);
  return {
    'testing.Short': () => false,
    'testing.T.Parallel': nothing,
    'testing.T.Helper': nothing,
    'testing.T.Log': nothing,
    'testing.T.Logf': nothing,
    'testing.T.Error': fail,
    'testing.T.Errorf': fail,
    'testing.T.Fatal': fail,
    'testing.T.Fatalf': fail,
    'testing.T.Name': () => tracer.current.name,
    'testing.T.SkipNow': (_args, call) => skip(tracer, 'always', '', call),
    'testing.T.Skip': ([, ...args], call) => skip(tracer, 'always', sprintf(spaced(args), faultAt(call)), call),
    'testing.T.Skipf': ([, ...args], call) => skip(tracer, 'always', sprintf(args, faultAt(call)), call),
    'testing.T.Cleanup'(_args, { machine, site }) {
      tracer.current.omitted.push(machine.note(site, 't.Cleanup is not run'));
      return null;
    },
    'testing.T.Run'([, name, body = null], call) {
      tracer.runSubtest(typeof name === 'string' ? name : 'unknown', call.site, () => invoke(body, [T], call));
      return true;
    },
    'resource.Test': runCase,
    'resource.ParallelTest': runCase,
    'resource.UnitTest': runCase,
    'TestData.runAcceptanceTest': runCase,
    'TestData.runAcceptanceSequentialTest': runCase,
    VcrTest: (args, call) => tracer.runCase(args, call, ['terraform_labels', 'deletion_policy']),
    SkipIfVcr: (_args, call) => skip(tracer, 'cassette', '', call),
    Nprintf: (args, call) => nprintf(args, faultAt(call)),
    ExpectNoDelete: (args, { machine, site }) =>
      new Unknown(machine.note(site, 'ExpectNoDelete is not supported here'), { symbol: 'ExpectNoDelete', args }),
    // These only demand credentials, and switches of the Go test framework mean nothing without it.
    AccTestPreCheck: nothing,
    TestAccPreCheck: nothing,
    PreCheck: nothing,
    'os.Setenv': ([name]) => (typeof name === 'string' && name.startsWith('TF_ACC') ? null : undefined),
  };
}
