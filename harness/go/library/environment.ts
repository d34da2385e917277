// What a Go test takes from outside: random values and environment variables. Both come from the step context.
import { createHash } from 'node:crypto';
import type { StepContext } from '../../model/test.ts';
import { ERROR, STRING } from '../language/types.ts';
import { type Call, type Native, Tuple, Typed, Unknown, type Value } from '../language/values.ts';
import { areStrings } from './strings.ts';

const MAX_RANDOM_LENGTH = 1024n;

const VARIABLES = new Map<string, 'project' | 'region' | 'zone'>([
  ['GOOGLE_PROJECT', 'project'],
  ['GOOGLE_REGION', 'region'],
  ['GOOGLE_ZONE', 'zone'],
  ['ARM_SUBSCRIPTION_ID', 'project'],
  ['ARM_TEST_LOCATION', 'region'],
]);

export function environmentNatives(context: StepContext): Record<string, Native> {
  /** Switches of the Go test framework. They mean nothing to the provider, so a test may set them. */
  const switches = new Map<string, Value>([['TF_ACC', '1']]);

  /** Any other variable is never read: its value would end up in a cassette, and differ in replay. */
  function variable(names: Value | undefined, { machine, site }: Call): Value | undefined {
    if (!areStrings(names)) return undefined;
    const switchName = names.find((name) => switches.has(name));
    if (switchName) return switches.get(switchName);
    const key = names.map((name) => VARIABLES.get(name)).find(Boolean);
    if (key) return context[key];
    const note = machine.note(site, `it needs ${names[0]}, which the interpreter does not pass to tests`);
    return new Unknown(note, { assumed: '', type: STRING });
  }

  return {
    'os.Getenv': (names, call) => variable(names, call),
    'os.LookupEnv'(names, call) {
      const value = variable(names, call);
      return value === undefined ? undefined : new Tuple(value, typeof value === 'string');
    },
    'os.Setenv'([name, value = null], { machine, site }) {
      if (typeof name === 'string' && name.startsWith('TF_ACC')) {
        switches.set(name, value);
        return new Typed(ERROR, null);
      }
      const unknown = machine.unknown(site);
      machine.host.doubt(unknown.note);
      return unknown;
    },
    MultiEnvSearch: ([names], call) => variable(names, call),
    SkipIfEnvNotSet([, ...names], call) {
      const values = names.map((name) => variable([name], call));
      if (values.every((value) => typeof value === 'string')) return null;
      return values.find((value) => typeof value !== 'string');
    },
    GetTestProjectFromEnv: () => context.project,
    GetTestRegionFromEnv: () => context.region,
    GetTestZoneFromEnv: () => context.zone,
  };
}

/** Each call is labelled by its turn, which is the same in every interpretation of a test. */
export function randomNatives(context: StepContext): Record<string, Native> {
  let turn = 0;
  const text = (length: Value | undefined): string | undefined => {
    if (typeof length !== 'bigint' || length < 0 || length > MAX_RANDOM_LENGTH) return undefined;
    turn++;
    return context.randomText(`random-${turn}`, Number(length));
  };
  const between = (low: Value | undefined, high: Value | undefined): bigint | undefined => {
    if (typeof low !== 'bigint' || typeof high !== 'bigint' || high <= low) return undefined;
    const digest = createHash('sha256')
      .update(`${text(16n)}${turn}`)
      .digest();
    return low + (digest.readBigUInt64BE() % (high - low));
  };
  const large = (): bigint | undefined => between(10n ** 17n, 10n ** 18n);

  return {
    RandString: (args) => text(args.at(-1)),
    RandStringFromCharSet(args) {
      const [length, chars] = args.slice(-2);
      if (typeof chars !== 'string') return undefined;
      return text(length)?.replace(/./g, (char) => chars[char.charCodeAt(0) % chars.length] ?? '');
    },
    RandomWithPrefix: (args) => (typeof args.at(-1) === 'string' ? `${args.at(-1)}-${large()}` : undefined),
    RandInt: (args) => (args.length > 1 ? undefined : large()),
    RandTimeInt: large,
    RandIntRange: (args) => between(args.at(-2), args.at(-1)),
  };
}
