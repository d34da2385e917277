// Prints what a command found, as a table or as JSON.
import { printableLine } from '../render/plain-text.ts';
import { writeOutput } from './output-file.ts';

export function alignColumns(rows: readonly string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  const pad = (cell: string, at: number): string => cell.padEnd(widths[at] ?? 0);
  return rows.map((row) => row.map(pad).join('  ').trimEnd());
}

/** `--json` alone prints JSON in place of the lines, and `--json FILE` writes it beside them. */
export function printListing(lines: readonly string[], data: object, json: string | true | undefined): void {
  const text = JSON.stringify({ version: 1, ...data }, null, 2);
  console.log(json === true ? text : lines.map(printableLine).join('\n'));
  if (typeof json === 'string') writeOutput('--json', json, `${text}\n`);
}
