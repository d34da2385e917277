// Reads the traits in a `schema.Schema` of terraform-plugin-framework.
import type { SourceLine } from '../../model/findings.ts';
import type { FieldSource, Trait, Traits } from '../../model/traits.ts';
import { textOf } from '../code/file.ts';
import { type Struct, Unknown, type Value } from '../language/values.ts';
import { dottedPath, ELEMENT, pathOfExpression } from './paths.ts';
import {
  callIn,
  describe,
  entriesIn,
  enumOf,
  enumWithin,
  exactly,
  including,
  isLiteral,
  lineOf,
  lineOfKey,
  listIn,
  pathsOf,
  structIn,
  withCode,
} from './traits.ts';

/** These only hand their validators on, to the same value or to the elements of a list. */
const WRAPPER = /validator\.(All|Value\w+Are)$/;

const callsIn = (validators: readonly Value[]): { name: string; args: Value[] }[] =>
  validators.map(callIn).flatMap((call) => (WRAPPER.test(call.name) ? callsIn(call.args) : [call]));

/** Whether a value is spelt out, as in `types.ListValueMust(types.StringType, []attr.Value{types.StringValue("a")})`. */
function isSpeltOut(value: Value): boolean {
  if (Array.isArray(value)) return value.every(isSpeltOut);
  const { name, args } = callIn(value);
  return name.startsWith('types.')
    ? args.every(isSpeltOut)
    : isLiteral(value) || /^types\.\w+Type$/.test(describe(value));
}

function defaultOf(attribute: Struct, at: SourceLine): Trait<string> | undefined {
  const given = attribute.fields.get('Default') ?? null;
  const { name, args } = callIn(given);
  const value = /default\.Static\w+$/.test(name) ? (args[0] ?? null) : given;
  if (value === null) return undefined;
  return { value: describe(value), isExact: isSpeltOut(value), at: lineOfKey(attribute, 'Default', at) };
}

/** A plan modifier of the provider's own, whose methods may set `RequiresReplace` in their response. */
function mayRequireReplace(modifier: Value): boolean {
  const { name, home } = structIn(modifier)?.goType ?? {};
  const methods = [...(home?.declarations ?? [])].filter(([declared]) => declared.startsWith(`${name}.PlanModify`));
  return methods.some(([, method]) => /\.RequiresReplace\b/.test(textOf(method)));
}

/** A plan modifier that is neither the provider's own nor the framework's. */
function isForeign(modifier: Value): boolean {
  const struct = structIn(modifier);
  return struct
    ? struct.type.includes('.')
    : modifier instanceof Unknown && !/planmodifier\./.test(modifier.symbol ?? '');
}

function forceNewOf(attribute: Struct, at: SourceLine): Traits['forceNew'] {
  const holders = [attribute, structIn(attribute.fields.get('NestedObject'))];
  const modifiers = holders.flatMap((holder) => listIn(holder?.fields.get('PlanModifiers')));
  const names = modifiers.map((modifier) => callIn(modifier).name);
  const line = lineOfKey(attribute, 'PlanModifiers', at);
  if (names.some((name) => name.endsWith('planmodifier.RequiresReplace'))) return exactly('always', line);
  const isConditional = names.some((name) => name.includes('planmodifier.RequiresReplaceIf'));
  if (isConditional || modifiers.some(mayRequireReplace)) return exactly('sometimes', line);
  return modifiers.some(isForeign) ? { value: 'sometimes', isExact: false, at: line } : undefined;
}

function readAttribute(attribute: Struct, steps: string[], at: SourceLine): FieldSource {
  const validators = listIn(attribute.fields.get('Validators'));
  const calls = callsIn(validators);
  const line = lineOfKey(attribute, 'Validators', at);
  const group = (validator: string): Trait<string[]> | undefined => {
    const expressions = calls.filter(({ name }) => name.endsWith(`validator.${validator}`)).flatMap(({ args }) => args);
    return pathsOf(expressions, (expression) => pathOfExpression(expression, steps), line);
  };
  const oneOf = calls.find(({ name }) => /validator\.OneOf(CaseInsensitive)?$/.test(name));
  const traits: Traits = {
    default: defaultOf(attribute, at),
    forceNew: forceNewOf(attribute, at),
    allowedValues: oneOf ? enumOf(oneOf.args, line) : enumWithin(validators, line),
    ignoresCase: oneOf?.name.endsWith('CaseInsensitive') ? exactly(true, line) : undefined,
    conflictsWith: group('ConflictsWith'),
    exactlyOneOf: including(dottedPath(steps), group('ExactlyOneOf')),
    atLeastOneOf: including(dottedPath(steps), group('AtLeastOneOf')),
  };
  return { at, ...withCode(traits, attribute) };
}

/** `holder` is the schema, a single nested attribute or block, or the `NestedObject` of a collection. */
function* fieldsIn(holder: Struct, parent: string[]): Generator<[string, FieldSource]> {
  for (const [name, value] of ['Attributes', 'Blocks'].flatMap((key) => entriesIn(holder.fields.get(key)))) {
    const attribute = structIn(value);
    if (!attribute?.position) continue;
    const steps = [...parent, name];
    yield [dottedPath(steps), readAttribute(attribute, steps, lineOf(attribute.position))];
    const element = structIn(attribute.fields.get('NestedObject'));
    yield* element ? fieldsIn(element, [...steps, ELEMENT]) : fieldsIn(attribute, steps);
  }
}

const GROUPS = { Conflicting: 'conflictsWith', ExactlyOneOf: 'exactlyOneOf', AtLeastOneOf: 'atLeastOneOf' } as const;

/** Gives each field that a validator of the whole resource names the trait that the SDK would have there. */
function addConfigValidators(fields: Map<string, FieldSource>, validators: Value, at: SourceLine): void {
  for (const { name, args } of callsIn(listIn(validators))) {
    const [, trait] = Object.entries(GROUPS).find(([validator]) => name.endsWith(`validator.${validator}`)) ?? [];
    const group = pathsOf(args, (expression) => pathOfExpression(expression, []), at);
    if (!trait || !group) continue;
    for (const path of group.value) {
      const field = fields.get(path);
      if (!field) continue;
      const others = [...(field.conflictsWith?.value ?? []), ...group.value.filter((other) => other !== path)];
      field[trait] = trait === 'conflictsWith' ? { ...group, value: others.sort() } : group;
    }
  }
}

/** Both values are snapshots. `validators` is the result of the `ConfigValidators` method at `at`, if there is one. */
export function fieldsOfFrameworkSchema(schema: Struct, validators: Value, at: SourceLine): Map<string, FieldSource> {
  const fields = new Map(fieldsIn(schema, []));
  addConfigValidators(fields, validators, at);
  return fields;
}
