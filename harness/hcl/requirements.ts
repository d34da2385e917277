// What a test needs that an ordinary project lacks: as it says itself, or as its configs show.
import type { ConfigStep, TestCase } from '../model/test.ts';
import { type HclBlock, type HclExpression, HclSyntaxError, parseHcl } from './parse.ts';
import { configStepsOf, textsOfStep } from './step-files.ts';

export interface Requirements {
  /** Empty where the test is not manual-only. */
  needs: string[];
  /** Such as `requires gpu (inferred: the config sets guest_accelerator)`; empty where nothing is needed. */
  reason: string;
}

/** A block or attribute that gives a need away, with the values that count where not all do. */
const SIGNS: { need: string; name: RegExp; value?: RegExp }[] = [
  { need: 'gpu', name: /^(guest_accelerator|gpu_instance|accelerator_type)$/ },
  { need: 'gpu', name: /^machine_type$/, value: /^"(a[2-9]x?|g[2-9])-/ },
  { need: 'gpu', name: /^vm_size$/, value: /^"Standard_N/i },
  { need: 'tpu', name: /^machine_type$/, value: /^"(ct\d|tpu\d)/ },
  { need: 'tpu', name: /^tpu_topology$/ },
  { need: 'allowlist', name: /^host_maintenance_policy$/ },
];

const MAY_HOLD_A_SIGN =
  /accelerator|gpu_instance|tpu_topology|host_maintenance|"(a[2-9]x?-|g[2-9]-|ct\d|tpu\d|Standard_N)/i;
const NOTHING = /^(\[\s*\]|null|""|0)$/;

function* signsAmong(settings: Iterable<[name: string, value: string]>): Generator<[need: string, evidence: string]> {
  for (const [name, value] of settings) {
    for (const sign of SIGNS) {
      if (!sign.name.test(name) || NOTHING.test(value) || sign.value?.test(value) === false) continue;
      yield [sign.need, sign.value ? `${name} = ${value}` : name];
    }
  }
}

/** A block, an attribute or a variable, with all that is in it. */
interface Part {
  name: string;
  text: string;
  /** Its body, or the objects in its value. */
  bodies: Part[][];
}

const partsOfAttributes = (attributes: ReadonlyMap<string, HclExpression>): Part[] =>
  [...attributes].map(([name, { text, objects = [] }]) => ({ name, text, bodies: objects.map(partsOfAttributes) }));

const partsOfBlock = ({ attributes, blocks }: HclBlock): Part[] => [
  ...partsOfAttributes(attributes),
  ...blocks.map((block) => ({ name: block.type, text: '{}', bodies: [partsOfBlock(block)] })),
];

const partsOfValue = (value: object): Part[] =>
  Object.entries(value).map(([name, child]) => {
    const objects = [child].flat(Infinity).filter((it) => typeof it === 'object' && it !== null);
    return { name, text: JSON.stringify(child), bodies: objects.map(partsOfValue) };
  });

const isZero = (parts: readonly Part[], name: string): boolean =>
  parts.some((part) => part.name === name && /^"?0"?$/.test(part.text));

/** A block or an object says "none" with `count = 0`, and a module's variables with `accelerator_count = 0`. */
function* settingsAmong(parts: readonly Part[]): Generator<[name: string, value: string]> {
  for (const { name, text, bodies } of parts) {
    const wanted = bodies.filter((body) => !isZero(body, 'count'));
    if (bodies.length > 0 && wanted.length === 0) continue;
    if (name === 'accelerator_type' && isZero(parts, 'accelerator_count')) continue;
    yield [name, text];
    for (const body of wanted) yield* settingsAmong(body);
  }
}

async function settingsOfStep(step: ConfigStep, test: TestCase): Promise<[name: string, value: string][]> {
  const settings = [...settingsAmong(partsOfValue(step.variables ?? {}))];
  for (const text of textsOfStep(step, test).filter((candidate) => MAY_HOLD_A_SIGN.test(candidate))) {
    try {
      const all = [...settingsAmong(partsOfBlock(await parseHcl(text)))];
      // A module offers much that a test does not turn on, so only its literal values count.
      settings.push(...(step.config === undefined ? all.filter(([, value]) => value.startsWith('"')) : all));
    } catch (error) {
      // Terraform has the better message for a config that does not parse.
      if (!(error instanceof HclSyntaxError)) throw error;
    }
  }
  return settings;
}

export async function requirementsOf(test: TestCase): Promise<Requirements> {
  if (test.requires) {
    return { needs: test.requires, reason: test.requires.length > 0 ? `requires ${test.requires.join(', ')}` : '' };
  }
  const evidence = new Map<string, string>();
  const readable = configStepsOf(test);
  const steps = readable.length > 0 ? readable : (test.go?.configs() ?? []).map((config) => ({ config }));
  for (const step of steps) {
    for (const [need, sign] of signsAmong(await settingsOfStep(step, test))) evidence.set(need, sign);
  }
  const needs = [...evidence.keys()].sort();
  const signs = [...evidence.values()].join(' and ');
  return { needs, reason: needs.length > 0 ? `requires ${needs.join(', ')} (inferred: the config sets ${signs})` : '' };
}
