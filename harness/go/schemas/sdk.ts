// Reads the traits in a `schema.Resource` of terraform-plugin-sdk.
import type { SourceLine } from '../../model/findings.ts';
import type { FieldSource, ResourceSource, Trait, Traits } from '../../model/traits.ts';
import type { Struct, Value } from '../language/values.ts';
import { forcingsIn } from './customize-diff.ts';
import { withoutIndexes } from './paths.ts';
import type { UsedCode } from './reach.ts';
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

const valueAt = (struct: Struct, key: string): Value => struct.fields.get(key) ?? null;

/** A default that comes from the environment counts with the value that it has where the variable is not set. */
function defaultOf(field: Struct, at: SourceLine): Trait<string> | undefined {
  const key = valueAt(field, 'Default') === null ? 'DefaultFunc' : 'Default';
  const { name, args } = callIn(valueAt(field, key));
  const value = name.endsWith('EnvDefaultFunc') ? (args[1] ?? null) : valueAt(field, key);
  if (value === null) return undefined;
  return { value: describe(value), isExact: isLiteral(value), at: lineOfKey(field, key, at) };
}

function enumIn(validator: Value, at: SourceLine): Traits | undefined {
  const { name, args } = callIn(validator);
  if (/^validation\.(ToDiagFunc|All|AllDiag)$/.test(name)) return args.map((it) => enumIn(it, at)).find(Boolean);
  if (!/^validation\.(String|Int)InSlice$/.test(name)) {
    const allowedValues = enumWithin(validator, at);
    return allowedValues && { allowedValues };
  }
  const [values, ignoresCase] = args;
  return { allowedValues: enumOf(listIn(values), at), ...(ignoresCase === true && { ignoresCase: exactly(true, at) }) };
}

/** The traits that the elements of a list of strings can have as well as a field. */
function traitsOfValue(schema: Struct, at: SourceLine): Traits {
  const enums = ['ValidateFunc', 'ValidateDiagFunc'].map((key) =>
    enumIn(valueAt(schema, key), lineOfKey(schema, key, at)),
  );
  const suppresses = valueAt(schema, 'DiffSuppressFunc') !== null;
  return {
    ...enums.find(Boolean),
    ...(suppresses && { diffSuppression: exactly(true, lineOfKey(schema, 'DiffSuppressFunc', at)) }),
  };
}

function forceNewOf(field: Struct, at: SourceLine): Traits['forceNew'] {
  const value = valueAt(field, 'ForceNew');
  if (value === null || value === false) return undefined;
  return { value: 'always', isExact: value === true, at: lineOfKey(field, 'ForceNew', at) };
}

function readField(field: Struct, path: string, at: SourceLine): FieldSource {
  const pathOf = (key: Value): string | undefined => (typeof key === 'string' ? withoutIndexes(key) : undefined);
  const group = (key: string): Trait<string[]> | undefined =>
    pathsOf(listIn(valueAt(field, key)), pathOf, lineOfKey(field, key, at));
  const element = structIn(valueAt(field, 'Elem'));
  const traits: Traits = {
    ...(element?.type === 'schema.Schema' && traitsOfValue(element, at)),
    ...traitsOfValue(field, at),
    default: defaultOf(field, at),
    forceNew: forceNewOf(field, at),
    conflictsWith: group('ConflictsWith'),
    exactlyOneOf: including(path, group('ExactlyOneOf')),
    atLeastOneOf: including(path, group('AtLeastOneOf')),
  };
  return { at, ...withCode(traits, field) };
}

function* fieldsIn(schemas: Value, prefix: string): Generator<[string, FieldSource]> {
  for (const [name, value] of entriesIn(schemas)) {
    const field = structIn(value);
    if (!field?.position) continue;
    yield [prefix + name, readField(field, prefix + name, lineOf(field.position))];
    const block = structIn(valueAt(field, 'Elem'));
    if (block) yield* fieldsIn(valueAt(block, 'Schema'), `${prefix}${name}.`);
  }
}

/** `resource` is a snapshot, with the result of its `SchemaFunc` in `Schema`. */
export function readSdkResource(
  resource: Struct,
  at: SourceLine,
  reach: UsedCode,
): Pick<ResourceSource, 'fields' | 'unreadForcings'> {
  const fields = new Map(fieldsIn(valueAt(resource, 'Schema'), ''));
  const forcings = forcingsIn(valueAt(resource, 'CustomizeDiff'), lineOfKey(resource, 'CustomizeDiff', at), reach);
  for (const forcing of forcings) {
    const field = 'key' in forcing && fields.get(withoutIndexes(forcing.key));
    if (field) field.forceNew ??= exactly('sometimes', forcing.at);
  }
  return { fields, unreadForcings: forcings.filter((it) => 'code' in it) };
}
