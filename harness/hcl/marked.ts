// The sensitive values that can be read from a config without running it.
import type { MarkedValue } from '../model/cloud.ts';
import { resourceName, type SensitivePaths } from '../model/schema.ts';
import { type Json, parseJson } from '../text/json.ts';
import { blocksOf, rootOf } from './outline.ts';
import type { HclBlock, HclExpression } from './parse.ts';

export interface Marked {
  values: MarkedValue[];
  /** Whether there may be more, which only a plan can work out. */
  needsPlan: boolean;
  /** Whether a secret is worked out that not even a plan shows by itself, such as `sensitive(file(…))`. */
  hasUnknownParts: boolean;
}

/** The values of the root module's variables, by name. */
export type Variables = ReadonlyMap<string, Json>;

/** With the sign that makes it a key, where it is one. */
const QUOTED = /"(?:[^"\\\n]|\\.)*"(?:\s*[=:])?/g;
const SENSITIVE_CALL = /\bsensitive\(\s*("(?:[^"\\\n]|\\.)*")?/g;

/** The text that an expression spells out: a string, a heredoc, or those in a list or an object. */
export function literalsIn({ string, text }: Pick<HclExpression, 'string' | 'text'>): string[] {
  if (string !== undefined) return [string];
  if (/[$%]\{/.test(text)) return [];
  const [, isIndented, heredoc] = /^<<(-?)[\w-]+\r?\n(.*\n)\s*[\w-]+$/s.exec(text) ?? [];
  if (heredoc !== undefined) return [isIndented ? unindented(heredoc) : heredoc];
  if (/^\d+$/.test(text)) return [text];
  return /^[[{]/.test(text) && !text.replace(QUOTED, '').includes('(') ? spelledIn(text) : [];
}

function unindented(text: string): string {
  const indent = Math.min(...(text.match(/^[ \t]*(?=\S)/gm) ?? ['']).map(({ length }) => length));
  return text.replace(new RegExp(`^[ \\t]{0,${indent}}`, 'gm'), '');
}

/** A shorter number is a count or a port, and stands in many other places. */
const LONG_NUMBER = /\b\d{6,}\b/g;

const spelledIn = (text: string): string[] => [
  ...(text.match(QUOTED) ?? []).filter((it) => it.endsWith('"')).map((it) => String(parseJson(it) ?? '')),
  ...(text.replace(QUOTED, '').match(LONG_NUMBER) ?? []),
];

export function stringsIn(value: Json): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value === 'number') return String(value).match(LONG_NUMBER) ?? [];
  return Object.values(value ?? {}).flatMap(stringsIn);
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

export const isMarkedSensitive = ({ attributes }: HclBlock): boolean =>
  ['sensitive', 'ephemeral'].some((name) => attributes.get(name)?.text === 'true');

/** `texts` are the files of a module and of its children. */
export async function markedIn(texts: readonly string[], paths: SensitivePaths, variables: Variables): Promise<Marked> {
  const blocks = await blocksOf(texts);
  const declared = blocks.filter(({ type }) => type === 'variable');
  const sensitiveVariables = declared.filter(isMarkedSensitive).map(({ labels: [name = ''] }) => name);

  function valuesOfVariable(name: string): string[] {
    const attribute = (key: string): HclExpression[] =>
      declared.filter(({ labels }) => labels[0] === name).flatMap((it) => it.attributes.get(key) ?? []);
    const given = variables.get(name);
    // A type has defaults of its own, in `optional(string, "…")`.
    const inType = attribute('type').flatMap(({ text }) => spelledIn(text));
    return [...(given === undefined ? attribute('default').flatMap(literalsIn) : stringsIn(given)), ...inType];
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

  const modules = blocks.filter(({ type }) => type === 'module');
  const inputs = modules
    .flatMap(({ attributes }) => [...attributes])
    .filter(([name]) => sensitiveVariables.includes(name));
  // Only a child module's output can reach a request, and the files do not say whose an output is.
  const outputs = blocks.filter((it) => modules.length > 0 && it.type === 'output' && isMarkedSensitive(it));
  const crossing = [...inputs.map(([, it]) => it), ...outputs.flatMap((it) => it.attributes.get('value') ?? [])];
  const hasUnknownParts =
    calls.some(([, text]) => text === undefined || text.includes('${')) ||
    crossing.some((expression) => valuesOf(expression).length === 0);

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
    hasUnknownParts,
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
