// The variables and outputs of a module that have no description, or no row in its README.
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type FieldKind, fieldsOfKind } from '../../hcl/modules/declarations.ts';
import { readUtf8 } from '../../text/file.ts';
import type { OwnModule } from './modules.ts';

export interface ModuleDocs {
  /** Of the README, from the repository's root. */
  path: string;
  undescribed: string[];
  unlisted: string[];
}

const TITLES: [FieldKind, RegExp][] = [
  ['output', /\boutputs?\b/i],
  ['variable', /\b(inputs?|variables?|arguments?|parameters?)\b/i],
];

const kindIn = (title: string): FieldKind | undefined => TITLES.find(([, words]) => words.test(title))?.[0];

/** terraform-docs writes `<a name="input_a_b"></a> [a\_b](#input\_a\_b)`, and people write the name as code. */
const nameInRow = (row: string): string => /[\w-]+/.exec(row.replace(/<[^>]*>|\\|\b(var|output)\./g, ''))?.[0] ?? '';

/** The names in the first column. A table is known by its first header cell, or else by the headings above it. */
function namesInTables(markdown: string): Map<FieldKind, Set<string>> {
  const names = new Map<FieldKind, Set<string>>();
  const lines = markdown.replace(/^\s*```[\s\S]*?^\s*```/gm, '').split(/\r\n?|\n/);
  const headings: string[] = [];
  let kind: FieldKind | undefined;
  for (const [index, line] of lines.entries()) {
    const level = /^#+(?=\s)/.exec(line)?.[0].length;
    if (level) headings.splice(level - 1, headings.length, line);
    if (!line.includes('|')) kind = undefined;
    else if (/^[\s|:]*-[\s|:-]*$/.test(line)) {
      const titles = [nameInRow(lines[index - 1] ?? ''), ...headings.toReversed()];
      kind = titles.map(kindIn).find(Boolean);
      if (kind && !names.has(kind)) names.set(kind, new Set());
    } else if (kind) names.get(kind)?.add(nameInRow(line));
  }
  return names;
}

/** A README that has no table of inputs, or none of outputs, is not asked for one. */
export function docsOf(module: OwnModule): ModuleDocs {
  const readme = readdirSync(module.folder).find((name) => /^readme\.(md|markdown)$/i.test(name));
  const tables = namesInTables(readme ? readUtf8(join(module.folder, readme)) : '');
  const fields = fieldsOfKind(module, 'variable', 'output');
  const undescribed = fields.filter(({ attributes }) =>
    /^("\s*"|null)?$/.test(attributes.get('description')?.text ?? ''),
  );
  const unlisted = fields.filter(({ kind, name }) => tables.get(kind)?.has(name) === false);
  return {
    path: posix.join('/', module.path, readme ?? ''),
    undescribed: undescribed.map(({ field }) => field).sort(),
    unlisted: unlisted.map(({ field }) => field).sort(),
  };
}
