// The sensitive values that can be read from a config without running it.
import type { MarkedValue } from '../model/cloud.ts';
import { resourceName, type SensitivePaths } from '../model/schema.ts';
import { flattenStrings, type Json, parseJson } from '../text/json.ts';
import { rootOf } from './outline.ts';
import type { HclBlock, HclExpression } from './parse.ts';

export interface Marked {
  values: MarkedValue[];
  /** Whether there may be more, which only a plan can work out. */
  needsPlan: boolean;
}

/** The values of the root module's variables, by name. */
export type Variables = ReadonlyMap<string, Json>;

const QUOTED = /"(?:[^"\\\n]|\\.)*"(?!\s*[=:])/g;
const SENSITIVE_CALL = /\bsensitive\(\s*("(?:[^"\\\n]|\\.)*")?/g;

/** The text that an expression spells out: a string, a heredoc, or those in a list or an object. */
export function literalsIn({ string, text }: Pick<HclExpression, 'string' | 'text'>): string[] {
  if (string !== undefined) return [string];
  if (/[$%]\{/.test(text)) return [];
  const heredoc = /^<<\w+\r?\n(.*\n)\s*\w+$/s.exec(text)?.[1];
  if (heredoc !== undefined) return [heredoc];
  if (/^\d+$/.test(text)) return [text];
  return /^[[{][^(]*$/.test(text) ? (text.match(QUOTED) ?? []).map((it) => String(parseJson(it) ?? '')) : [];
}

/** A shorter number is a count or a port, and stands in many other places. */
const LONG_NUMBER = /^\d{6,}$/;

export function stringsIn(value: Json): string[] {
  if (typeof value === 'number') return LONG_NUMBER.test(String(value)) ? [String(value)] : [];
  return [...flattenStrings(value).values()];
}

/** Each attribute of a block, of its blocks and of its objects, by its dotted path. */
function attributesOf(block: Pick<HclBlock, 'attributes' | 'blocks'>, prefix = ''): [string, HclExpression][] {
  const own = [...block.attributes].flatMap(([name, expression]): [string, HclExpression][] => [
    [prefix + name, expression],
    ...(expression.objects ?? []).flatMap((attributes) =>
      attributesOf({ attributes, blocks: [] }, `${prefix}${name}.`),
    ),
  ]);
  return [...own, ...block.blocks.flatMap((child) => attributesOf(child, `${prefix}${child.type}.`))];
}

const isMarkedSensitive = ({ attributes }: HclBlock): boolean =>
  ['sensitive', 'ephemeral'].some((name) => attributes.get(name)?.text === 'true');

/** `texts` are the files of a module and of its children. */
export async function markedIn(texts: readonly string[], paths: SensitivePaths, variables: Variables): Promise<Marked> {
  const blocks = (await Promise.all(texts.map(rootOf))).flatMap((root) => root?.blocks ?? []);
  const declared = blocks.filter(({ type }) => type === 'variable');
  const sensitiveVariables = declared.filter(isMarkedSensitive).map(({ labels: [name = ''] }) => name);

  function valuesOfVariable(name: string): string[] {
    const given = variables.get(name);
    if (given !== undefined) return stringsIn(given);
    const defaults = declared
      .filter(({ labels }) => labels[0] === name)
      .flatMap((it) => it.attributes.get('default') ?? []);
    return defaults.flatMap(literalsIn);
  }
  function valuesOf(expression: HclExpression): string[] {
    const [, scope, name = ''] = /^(var|local)\.([\w-]+)$/.exec(expression.text) ?? [];
    if (scope === 'var') return valuesOfVariable(name);
    const locals = blocks.filter(({ type }) => type === 'locals').flatMap((it) => it.attributes.get(name) ?? []);
    return (scope === 'local' ? locals : [expression]).flatMap(literalsIn);
  }

  const assigned = blocks.flatMap((block): [string, HclExpression][] => {
    const { type, labels, attributes } = block;
    const [label = ''] = labels;
    if (type === 'module') return [...attributes].filter(([name]) => sensitiveVariables.includes(name));
    const output = type === 'output' && isMarkedSensitive(block) && attributes.get('value');
    if (output) return [[label, output]];
    const sensitive = paths.get(resourceName(type, label)) ?? [];
    return attributesOf(block).filter(([path]) => sensitive.includes(path));
  });
  const calls = texts.flatMap((text) => [...text.matchAll(SENSITIVE_CALL)]);

  const named = (name: string, values: string[]): MarkedValue[] =>
    values.map((value) => ({ name: name.split('.').at(-1) ?? name, value, isDerived: false }));
  return {
    values: [
      ...sensitiveVariables.flatMap((name) => named(name, valuesOfVariable(name))),
      ...assigned.flatMap(([name, expression]) => named(name, valuesOf(expression))),
      ...calls.flatMap(([, text = '']) =>
        named('sensitive', /\$\{/.test(text) ? [] : stringsIn(parseJson(text) ?? null)),
      ),
    ],
    needsPlan: sensitiveVariables.length + calls.length > 0 || assigned.some(([, { string }]) => string === undefined),
  };
}

/** What the texts of `.tfvars` files give. A later one wins. */
export async function variablesIn(texts: readonly string[]): Promise<Map<string, Json>> {
  const variables = new Map<string, Json>();
  for (const text of texts) {
    const attributes = (await rootOf(text))?.attributes ?? [];
    for (const [name, expression] of attributes) variables.set(name, literalsIn(expression));
  }
  return variables;
}
