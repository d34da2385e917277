// What a module declares, by the names that a report gives them: `var.NAME`, `output.NAME`, and addresses.
import { join } from 'node:path';
import type { SourceLine } from '../../model/findings.ts';
import type { SourceNote } from '../../model/test.ts';
import { parseJson } from '../../text/json.ts';
import { rootOf } from '../outline.ts';
import { type HclBlock, type HclExpression, HclSyntaxError, parseHcl } from '../parse.ts';
import type { Module } from './tree.ts';

const FIELD_KINDS = ['variable', 'output', 'resource', 'module'] as const;
export type FieldKind = (typeof FIELD_KINDS)[number];

export interface DeclaredField {
  /** As a report names it. */
  field: string;
  kind: FieldKind;
  /** The last label of its block. */
  name: string;
  attributes: ReadonlyMap<string, HclExpression>;
  /** Of its first block. The file is absolute. */
  at: SourceLine;
}

export interface Declarations {
  fields: ReadonlyMap<string, DeclaredField>;
  locals: ReadonlyMap<string, HclExpression>;
  /** Every top-level block. */
  blocks: readonly HclBlock[];
  /** The files that do not parse. */
  faults: SourceNote[];
}

const PREFIXES: Record<FieldKind, string> = { variable: 'var.', output: 'output.', resource: '', module: 'module.' };

/** Terraform reads these last, and merges their blocks into the others. */
const isOverride = (name: string): boolean => /(^|_)override\.[a-z.]+$/.test(name);

async function readFile(
  file: string,
  text: string,
): Promise<{ blocks: (HclBlock & SourceLine)[]; fault?: SourceNote }> {
  try {
    const root = parseJson(text) === undefined ? await parseHcl(text) : await rootOf(text);
    return { blocks: (root?.blocks ?? []).map((block) => ({ ...block, file })) };
  } catch (error) {
    if (!(error instanceof HclSyntaxError)) throw error;
    return { blocks: [], fault: { file, line: error.line, message: error.message } };
  }
}

export async function declarationsOf({ folder, files }: Pick<Module, 'folder' | 'files'>): Promise<Declarations> {
  const inOrder = [...files].sort(([a], [b]) => Number(isOverride(a)) - Number(isOverride(b)));
  const read = await Promise.all(inOrder.map(([name, text]) => readFile(join(folder, name), text)));
  const blocks = read.flatMap((file) => file.blocks);
  const fields = new Map<string, DeclaredField>();
  for (const { type, labels, attributes, file, line } of blocks) {
    const kind = FIELD_KINDS.find((it) => it === type);
    if (kind === undefined) continue;
    const field = PREFIXES[kind] + labels.join('.');
    const merged = new Map([...(fields.get(field)?.attributes ?? []), ...attributes]);
    fields.set(field, {
      field,
      kind,
      name: labels.at(-1) ?? '',
      attributes: merged,
      at: fields.get(field)?.at ?? { file, line },
    });
  }
  const locals = new Map(blocks.flatMap(({ type, attributes }) => (type === 'locals' ? [...attributes] : [])));
  return { fields, locals, blocks, faults: read.flatMap(({ fault }) => fault ?? []) };
}

export const fieldsOfKind = ({ fields }: Declarations, ...kinds: FieldKind[]): DeclaredField[] =>
  [...fields.values()].filter(({ kind }) => kinds.includes(kind));

export const isRequired = ({ kind, attributes }: DeclaredField): boolean =>
  kind === 'variable' && !attributes.has('default');

/** `module.a["x"].google_b.c[0]` gives `module.a.google_b.c`. */
export const withoutKeys = (address: string): string => address.replace(/\s*\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\]/g, '');
