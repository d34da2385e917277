// The breaking changes that only a provider's source shows, in one field that both sides have.
import type { BreakingChange, BreakingRule } from '../../model/findings.ts';
import type { Field } from '../../model/schema.ts';
import type { FieldSource, ResourceSource, Traits } from '../../model/traits.ts';
import { brokenExactlyOneOf, newConflicts } from './groups.ts';

/** A resource on one side of the change. */
export interface ResourceSide {
  schema: ReadonlyMap<string, Field>;
  source: ResourceSource;
}

export interface FieldChange {
  path: string;
  before: Field & FieldSource;
  after: Field & FieldSource;
  old: ResourceSide;
  now: ResourceSide;
}

interface TraitRule {
  rule: BreakingRule;
  /** The rule is tried only where one of these differs. The first gives the finding its line. */
  traits: [keyof Traits, ...(keyof Traits)[]];
  /** What breaks, or undefined where nothing does. */
  judge(change: FieldChange): string | undefined;
}

const ZERO_VALUES = ['false', '""', '0'];

function changedDefault({ before, after, now }: FieldChange): string | undefined {
  const [was, is] = [before.default?.value, after.default?.value];
  // Every config had a value of its own.
  if (before.required) return undefined;
  if (is === undefined) return `Its default of ${was} is gone: configs that leave it out no longer get that value.`;
  const effect = after.forceNew ? 'a plan that replaces the resource' : 'another value';
  if (was !== undefined) return `Its default was ${was} and is now ${is}: configs that leave it out get ${effect}.`;
  // The SDK gives the provider the zero value for a field that is left out.
  if (now.source.library === 'sdk' && !before.computed && ZERO_VALUES.includes(is)) return undefined;
  return `It had no default and now has ${is}: configs that leave it out may get ${effect}.`;
}

function newForceNew({ before, after }: FieldChange): string | undefined {
  if (after.forceNew === undefined || before.forceNew?.value === 'always') return undefined;
  const when = after.forceNew.value === 'always' ? 'now forces' : 'can now force';
  return `A change to it ${when} replacement: the resource is destroyed and made again.`;
}

function lostSuppression({ after, now }: FieldChange): string | undefined {
  // The plugin framework has other means to the same end.
  if (after.diffSuppression || now.source.library === 'framework') return undefined;
  const effect = after.forceNew ? 'a plan that replaces the resource' : 'a diff in every plan';
  return `It lost its diff suppression: configs whose value the API spells in another way get ${effect}.`;
}

function lostValues({ before, after }: FieldChange): string | undefined {
  if (!before.allowedValues || !after.allowedValues) return undefined;
  const fold = (value: string): string => (after.ignoresCase ? value.toLowerCase() : value);
  const allowed = after.allowedValues.value.map(fold);
  // An empty string stands for "not set", which a field that has become required refuses anyway.
  const isLost = (value: string): boolean => !allowed.includes(fold(value)) && !(value === '""' && after.required);
  const lost = before.allowedValues.value.filter(isLost);
  if (lost.length > 0) return `It no longer takes ${lost.join(', ')}: configs with such a value fail.`;
  const mindsCase = before.ignoresCase && !after.ignoresCase;
  return mindsCase ? 'It no longer takes its values in any letter case: configs with another case fail.' : undefined;
}

const TRAIT_RULES: TraitRule[] = [
  { rule: 'default-changed', traits: ['default'], judge: changedDefault },
  { rule: 'became-force-new', traits: ['forceNew'], judge: newForceNew },
  { rule: 'diff-suppression-removed', traits: ['diffSuppression'], judge: lostSuppression },
  { rule: 'enum-value-removed', traits: ['allowedValues', 'ignoresCase'], judge: lostValues },
  { rule: 'conflict-added', traits: ['conflictsWith'], judge: newConflicts },
  { rule: 'exactly-one-of-added', traits: ['exactlyOneOf'], judge: brokenExactlyOneOf },
];

const comparable = (field: FieldSource, trait: keyof Traits): string =>
  JSON.stringify([field[trait]?.value, field[trait]?.code]);

export interface Judgement {
  breaks: Omit<BreakingChange, 'resource'>[];
  /** The rules whose trait changed in code that could not be worked out. */
  unjudged: BreakingRule[];
}

export function judgeField(change: FieldChange): Judgement {
  const { path, before, after } = change;
  const judgement: Judgement = { breaks: [], unjudged: [] };
  for (const { rule, traits, judge } of TRAIT_RULES) {
    if (traits.every((trait) => comparable(before, trait) === comparable(after, trait))) continue;
    const [was, is] = [before[traits[0]], after[traits[0]]];
    if (is && (!is.isExact || was?.isExact === false)) {
      judgement.unjudged.push(rule);
      continue;
    }
    const message = judge(change);
    if (message) judgement.breaks.push({ field: path, rule, message, at: is?.at ?? after.at });
  }
  return judgement;
}
