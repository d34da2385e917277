// The paths by which a schema names other fields, in the SDK and in the plugin framework.
import type { GoType } from '../language/types.ts';
import { sliceType } from '../language/types.ts';
import { dereference, type Native, Struct, type Value } from '../language/values.ts';
import { foreignStruct } from '../library/foreign-types.ts';

/** The steps of a path that are no names. */
export const ELEMENT = '[]';
const ROOT = '/';
const PARENT = '..';

const EXPRESSION = foreignStruct('path.Expression');
export const PATH_TYPES: GoType[] = [EXPRESSION, { ...sliceType(EXPRESSION), name: 'path.Expressions' }];

function stepsIn(value: Value): string[] | undefined {
  const steps = value instanceof Struct && value.type === EXPRESSION.name ? value.fields.get('steps') : undefined;
  return Array.isArray(steps) ? steps.map(String) : undefined;
}

function expressionOf(steps: string[] | undefined, ...more: Value[]): Value | undefined {
  if (!steps || !more.every((step) => typeof step === 'string')) return undefined;
  return Object.assign(new Struct(EXPRESSION.name, [['steps', [...steps, ...more]]]), { goType: EXPRESSION });
}

const adding =
  (step?: string): Native =>
  ([receiver = null, name = null]) =>
    expressionOf(stepsIn(dereference(receiver)), step ?? name);

const ELEMENT_METHODS = ['AtListIndex', 'AtAnyListIndex', 'AtSetValue', 'AtAnySetValue', 'AtMapKey', 'AtAnyMapKey'];

export const PATH_NATIVES: Record<string, Native> = {
  'path.MatchRoot': ([name = null]) => expressionOf([ROOT], name),
  'path.MatchRelative': () => expressionOf([]),
  'path.Expression.AtName': adding(),
  'path.Expression.AtParent': adding(PARENT),
  ...Object.fromEntries(ELEMENT_METHODS.map((method) => [`path.Expression.${method}`, adding(ELEMENT)])),
};

export const dottedPath = (steps: readonly string[]): string => steps.filter((step) => step !== ELEMENT).join('.');

/** The field that a `path.Expression` names, where it stands in the field at `from`. */
export function pathOfExpression(expression: Value, from: readonly string[]): string | undefined {
  const steps = stepsIn(expression);
  let path = [...from];
  for (const step of steps ?? []) {
    if (step === ROOT) path = [];
    else if (step === PARENT) path.pop();
    else path.push(step);
  }
  return steps && dottedPath(path);
}

/** The SDK writes `node_config.0.disk_type`. */
export const withoutIndexes = (key: string): string => key.replace(/\.(\d+|%[dv]|#|%)(?=\.|$)/g, '');
