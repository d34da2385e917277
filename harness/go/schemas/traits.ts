// Turns the Go values that a schema holds into traits.
import type { SourceLine } from '../../model/findings.ts';
import type { Trait, Traits } from '../../model/traits.ts';
import { withoutLayout, withoutStrings } from '../code/file.ts';
import { type Position, Syntax } from '../code/syntax.ts';
import { Constant } from '../language/constants.ts';
import { Slice } from '../language/slices.ts';
import { Closure, dereference, GoMap, Struct, Unknown, type Value, withoutType } from '../language/values.ts';

export const lineOf = ({ file, start }: Position): SourceLine => ({ file: file.path, line: file.lineAt(start) });

/** The line of a key in the struct's literal. Where other code sets it, the literal's first line. */
export function lineOfKey({ position }: Struct, key: string, otherwise: SourceLine): SourceLine {
  if (!(position instanceof Syntax)) return otherwise;
  return lineOf(position.children.find((element) => element.children[0]?.text === key) ?? position);
}

/** The keys of a field's literal that set each trait, in either library. */
const KEYS_OF_TRAIT: Record<keyof Traits, RegExp> = {
  default: /^Default/,
  forceNew: /^(ForceNew|PlanModifiers)/,
  diffSuppression: /^DiffSuppressFunc/,
  allowedValues: /^Validat/,
  ignoresCase: /^Validat/,
  conflictsWith: /^(ConflictsWith|Validators)/,
  exactlyOneOf: /^(ExactlyOneOf|Validators)/,
  atLeastOneOf: /^(AtLeastOneOf|Validators)/,
};

/** Gives each trait that is not exact the Go that sets it in the field's literal. */
export function withCode(traits: Traits, { position }: Struct): Traits {
  const elements = position instanceof Syntax ? position.children : [];
  const entries = Object.entries(traits).map(([name, trait]: [string, Trait<unknown> | undefined]) => {
    if (!trait || trait.isExact) return [name, trait];
    const keys = KEYS_OF_TRAIT[name as keyof Traits];
    const setting = elements.filter((element) => keys.test(element.children[0]?.text ?? ''));
    return [name, { ...trait, code: withoutLayout(setting.map(({ text }) => text).join()) }];
  });
  return Object.fromEntries(entries) as Traits;
}

export function structIn(value: Value | undefined): Struct | undefined {
  const struct = dereference(value ?? null);
  return struct instanceof Struct ? struct : undefined;
}

export const entriesIn = (value: Value | undefined): [string, Value][] =>
  value instanceof GoMap ? [...value].map(([key, entry]) => [String(key), entry]) : [];

/** A list that is not known stands for its elements. */
export const listIn = (value: Value | undefined): Value[] => [value ?? []].flat();

/** The name and the arguments, if the value comes from a call into a library. */
export const callIn = (value: Value | undefined): { name: string; args: Value[] } =>
  value instanceof Unknown && value.args ? { name: value.symbol ?? '', args: value.args } : { name: '', args: [] };

export const isLiteral = (value: Value): boolean => value === null || !['object', 'function'].includes(typeof value);

/** A literal as HCL spells it. Anything else gets a text that stays the same for as long as its code does. */
export function describe(value: Value): string {
  const content = dereference(withoutType(value));
  if (typeof content === 'string') return JSON.stringify(content);
  if (Array.isArray(content)) return `[${content.map(describe).join(', ')}]`;
  if (content instanceof Slice) return describe(content.elements);
  if (content instanceof Constant) return `${content.numerator}/${content.denominator}`;
  if (content instanceof GoMap) return describe([...content]);
  if (content instanceof Struct) return `${content.type}${describe([...content.fields])}`;
  if (content instanceof Closure) return describeClosure(content);
  if (!(content instanceof Unknown)) return String(content);
  const { call, note, guess, origins = [] } = content;
  if (content.symbol === undefined) return describe([call?.text ?? note.message, guess, ...origins]);
  return content.args ? `${content.symbol}(${content.args.map(describe).join(', ')})` : content.symbol;
}

/** Its code, and the values that it captures. A function among those is only named, as it may be this one. */
function describeClosure({ syntax, scope }: Closure): string {
  const { text } = syntax();
  const names = new Set(withoutStrings(text).match(/\w+/g));
  const captured = [...names].flatMap((name) => scope.variable(name)?.value ?? []);
  return withoutLayout(text) + describe(captured.map((it) => (withoutType(it) instanceof Closure ? 'func' : it)));
}

/** The enum of a validator that has one somewhere inside, as among alternatives or in a function of the provider's. */
export function enumWithin(validator: Value, at: SourceLine): Trait<string[]> | undefined {
  const description = describe(validator);
  return /(InSlice|\bOneOf)\w*\(/.test(description) ? { value: [description], isExact: false, at } : undefined;
}

export const exactly = <T>(value: T, at: SourceLine): Trait<T> => ({ value, isExact: true, at });

export function enumOf(values: readonly Value[], at: SourceLine): Trait<string[]> {
  return { value: values.map(describe), isExact: values.every(isLiteral), at };
}

/** `pathOf` gives undefined for a path that is not known. An empty list is no trait. */
export function pathsOf(
  values: readonly Value[],
  pathOf: (value: Value) => string | undefined,
  at: SourceLine,
): Trait<string[]> | undefined {
  if (values.length === 0) return undefined;
  const paths = values.map((value) => pathOf(value) ?? describe(value));
  return { value: [...new Set(paths)].sort(), isExact: values.every((value) => pathOf(value) !== undefined), at };
}

/** Both libraries count the field that declares a group among its members. */
export const including = (path: string, group: Trait<string[]> | undefined): Trait<string[]> | undefined =>
  group && { ...group, value: [...new Set([path, ...group.value])].sort() };
