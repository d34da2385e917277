// What a change to a module's files breaks for those who call it.
import { evaluate, isKnown } from '../../hcl/evaluate.ts';
import type { Expression, ReadExpression } from '../../hcl/expression.ts';
import { type DeclaredField, isRequired } from '../../hcl/modules/declarations.ts';
import type { HclExpression } from '../../hcl/parse.ts';
import { type BreakingChange, resourceOfModule } from '../../model/findings.ts';
import { constraintsOf, isRaised } from './floors.ts';
import type { OwnModule, OwnModules } from './modules.ts';
import { isMoved } from './moves.ts';
import { ANY, type Break, compareTypes, converted, isSameValue } from './types.ts';

const LONGEST_SHOWN = 60;
const NAMES_A_SECRET = /passw|passphrase|secret|token|credential|(api|private)_?key/i;
const TYPE_NAMES: Record<string, string> = { string: 'string', number: 'number', boolean: 'bool' };

const isSensitive = ({ attributes }: DeclaredField): boolean => attributes.get('sensitive')?.text === 'true';

function removal({ kind }: DeclaredField): Break {
  if (kind === 'variable') return ['variable-removed', 'The variable is gone, so a call that sets it fails.'];
  if (kind === 'output') return ['output-removed', 'The output is gone, so a config that reads it fails.'];
  return [
    'resource-removed',
    'It is gone or renamed, and no moved block leads to its new address, so it is destroyed.',
  ];
}

/** A JSON file, and HCL before 0.12, have the type in a string. */
const typeOf = (written: HclExpression | undefined, read: ReadExpression): Expression =>
  written ? read({ text: written.string ?? written.text }) : ANY;

function compareDefaults(before: DeclaredField, after: DeclaredField, read: ReadExpression): Break[] {
  const old = before.attributes.get('default');
  const current = after.attributes.get('default');
  if (old === undefined) return [];
  if (current === undefined) return [['variable-required', 'Its default is gone, so every call must set it.']];
  const values = [old, current].map((it) => evaluate(read(it)));
  const [oldText = '', text = ''] = [old, current].map((it) => it.text.replace(/\s+/g, ' '));
  const [was, is] = values.map((value) => converted(value, typeOf(after.attributes.get('type'), read)));
  if (values.every(isKnown) ? isSameValue(was, is) : oldText === text) return [];
  const mayBeSecret = [before, after].some(isSensitive) || NAMES_A_SECRET.test(`${after.name} ${oldText} ${text}`);
  const isShown = !mayBeSecret && Math.max(oldText.length, text.length) <= LONGEST_SHOWN;
  const change = isShown ? `was ${oldText} and is now ${text}` : 'has changed';
  return [['default-changed', `Its default ${change}, so a call that leaves it out gets another value.`]];
}

function compareVariables(before: DeclaredField, after: DeclaredField, read: ReadExpression): Break[] {
  const [old, current] = [before.attributes.get('type'), after.attributes.get('type')];
  const fallback = before.attributes.get('default');
  // To spell out the type that the default has always had is no news to a caller.
  const isSpelledOut = !old && fallback && TYPE_NAMES[typeof evaluate(read(fallback))] === current?.text;
  const ofType = isSpelledOut ? [] : compareTypes(typeOf(old, read), typeOf(current, read));
  return [...ofType, ...compareDefaults(before, after, read)];
}

function compareOutputs(before: DeclaredField, after: DeclaredField, read: ReadExpression): Break[] {
  const [old, current] = [before.attributes.get('type'), after.attributes.get('type')];
  const ofType = old && current ? compareTypes(typeOf(old, read), typeOf(current, read)) : [];
  if (isSensitive(before) || !isSensitive(after)) return ofType;
  return [...ofType, ['became-sensitive', 'It is now sensitive, so a plain output or a for_each that uses it fails.']];
}

const repetitionOf = ({ attributes }: DeclaredField): string | undefined =>
  ['count', 'for_each'].find((it) => attributes.has(it));

/** Terraform itself moves a resource between no `count` and `count`. */
function compareInstances(before: DeclaredField, after: DeclaredField): Break[] {
  const [old, current] = [repetitionOf(before), repetitionOf(after)];
  if (old === current || ![old, current].includes('for_each')) return [];
  const change = current ? `It now has ${current}` : `It no longer has ${old}`;
  return [['resource-removed', `${change}, and no moved block leads to the new addresses, so it is destroyed.`]];
}

function compareField(
  before: DeclaredField | undefined,
  after: DeclaredField | undefined,
  read: ReadExpression,
): Break[] {
  if (before === undefined) {
    return after && isRequired(after)
      ? [['variable-required', 'It is new and has no default, so every call must set it.']]
      : [];
  }
  if (after === undefined) return [removal(before)];
  if (after.kind === 'variable') return compareVariables(before, after, read);
  return after.kind === 'output' ? compareOutputs(before, after, read) : compareInstances(before, after);
}

function raisedFloors(before: OwnModule, after: OwnModule): [field: string, Break][] {
  const old = constraintsOf(before);
  return [...constraintsOf(after)].flatMap(([field, constraint]): [string, Break][] => {
    const was = old.get(field);
    if (was === undefined || !isRaised(was, constraint)) return [];
    const message = `It asked for ${was || 'any version'} and now asks for ${constraint}, so users must upgrade first.`;
    return [[field, ['version-floor-raised', message]]];
  });
}

/** `after` are all the modules that the change leaves. */
export function breakingChangesOf(before: OwnModule, after: OwnModules, read: ReadExpression): BreakingChange[] {
  const resource = resourceOfModule(before.path);
  const module = after.get(before.path);
  if (!module) return [{ resource, rule: 'module-removed', message: 'The module is gone, so a call of it fails.' }];
  const ofFields = [...new Set([...before.fields.keys(), ...module.fields.keys()])].sort().flatMap((field) =>
    compareField(before.fields.get(field), module.fields.get(field), read)
      .filter(([rule]) => rule !== 'resource-removed' || !isMoved(field, module, after))
      .map((found) => [field, found] as const),
  );
  const all = [...ofFields, ...raisedFloors(before, module)];
  return all.map(([field, [rule, message]]) => ({ resource, field, rule, message }));
}
