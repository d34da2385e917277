// What a test needs that an ordinary project lacks: as it says itself, or as its configs show.
import type { ConfigStep, TestCase } from '../model/test.ts';
import { type HclBlock, HclSyntaxError, parseHcl } from './parse.ts';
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

function* settingsIn(block: HclBlock): Generator<[name: string, value: string]> {
  for (const [name, { text }] of block.attributes) yield [name, text];
  for (const child of block.blocks) {
    // `count = 0` is how an accelerator block says "none".
    if (child.attributes.get('count')?.text === '0') continue;
    yield [child.type, '{}'];
    yield* settingsIn(child);
  }
}

function* settingsInValue(value: unknown): Generator<[name: string, value: string]> {
  if (typeof value !== 'object' || value === null) return;
  for (const [name, child] of Object.entries(value)) {
    yield [name, JSON.stringify(child)];
    yield* settingsInValue(child);
  }
}

async function settingsOfStep(step: ConfigStep, test: TestCase): Promise<[name: string, value: string][]> {
  const settings = [...settingsInValue(step.variables)];
  for (const text of textsOfStep(step, test).filter((candidate) => MAY_HOLD_A_SIGN.test(candidate))) {
    try {
      const all = [...settingsIn(await parseHcl(text))];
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
