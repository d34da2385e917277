// How the type of a variable changes for those who call its module.
import { isDeepStrictEqual } from 'node:util';
import { evaluate, type Value } from '../../hcl/evaluate.ts';
import type { Expression } from '../../hcl/expression.ts';
import type { BreakingRule } from '../../model/findings.ts';

export type Break = [rule: BreakingRule, message: string];

export const ANY: Expression = { kind: 'name', name: 'any' };

interface Attribute {
  type: Expression;
  isOptional: boolean;
  fallback: Value;
}

/** Terraform converts `1` and `true` to strings and back, so their quotes make no difference. */
export function isSameValue(a: Value, b: Value): boolean {
  const asText = (value: Value): unknown => JSON.parse(JSON.stringify(value ?? null, textOfPrimitive));
  return isDeepStrictEqual(asText(a), asText(b));
}

const textOfPrimitive = (_key: string, value: unknown): unknown =>
  typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;

const nameOf = (type: Expression): string => (type.kind === 'name' || type.kind === 'call' ? type.name : type.kind);

const argumentOf = (type: Expression): Expression => (type.kind === 'call' && type.args[0]) || ANY;

function attributesOf(type: Expression): Map<string, Attribute> {
  const object = argumentOf(type);
  return new Map(
    (object.kind === 'object' ? object.entries : []).map(([key, value]) => {
      const isOptional = nameOf(value) === 'optional';
      const fallback = isOptional && value.kind === 'call' && value.args[1] ? evaluate(value.args[1]) : null;
      return [String(evaluate(key)), { type: isOptional ? argumentOf(value) : value, isOptional, fallback }];
    }),
  );
}

/** What Terraform makes of a value of that type: a set has no order, and an optional attribute has its default. */
export function converted(value: Value, type: Expression): Value {
  if (typeof value !== 'object' || value === null) return value;
  const kind = nameOf(type);
  if (Array.isArray(value)) {
    const items = value.map((item) => converted(item, argumentOf(type)));
    return kind === 'set' ? [...new Set(items.map((item) => JSON.stringify(item, textOfPrimitive)))].sort() : items;
  }
  const entries =
    kind === 'object'
      ? [...attributesOf(type)].map(([name, it]) => [name, converted(value[name] ?? it.fallback, it.type)])
      : Object.entries(value).map(([key, item]) => [key, converted(item, argumentOf(type))]);
  return Object.fromEntries(entries);
}

function compareObjects(before: Expression, after: Expression, path: readonly string[]): Break[] {
  const old = attributesOf(before);
  const current = attributesOf(after);
  return [...new Set([...old.keys(), ...current.keys()])].flatMap((name): Break[] => {
    const subject = `Its attribute ${[...path, name].join('.')}`;
    const was = old.get(name);
    const is = current.get(name);
    if (is === undefined) return [['type-changed', `${subject} is gone, and a value for it is silently dropped.`]];
    if (!is.isOptional && (was === undefined || was.isOptional))
      return [['type-changed', `${subject} is now required.`]];
    if (was === undefined) return [];
    const hasOtherDefault = was.isOptional && !isSameValue(was.fallback, is.fallback);
    const ofDefault: Break[] = hasOtherDefault ? [['default-changed', `${subject} has another default.`]] : [];
    return [...ofDefault, ...compareTypes(was.type, is.type, [...path, name])];
  });
}

/** A wider type breaks nothing: `any`, a new optional attribute, or an attribute that became optional. */
export function compareTypes(before: Expression, after: Expression, path: readonly string[] = []): Break[] {
  const [old, current] = [nameOf(before), nameOf(after)];
  if (current === 'any' || isDeepStrictEqual(before, after)) return [];
  if (old === current && current === 'object') return compareObjects(before, after, path);
  if (old === current && current !== 'tuple') return compareTypes(argumentOf(before), argumentOf(after), path);
  const subject = path.length > 0 ? `The type of its attribute ${path.join('.')}` : 'Its type';
  const change = old === current ? `is another ${current}` : `has ${current} where it had ${old}`;
  return [['type-changed', `${subject} ${change}, so a value may be refused or converted.`]];
}
