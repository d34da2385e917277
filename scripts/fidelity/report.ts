// The figures of the fidelity script as text.
import type { FieldResult } from './compare.ts';
import type { CallResult } from './score.ts';

export interface ScoredLog {
  file: string;
  emulator: CallResult[];
  echo: CallResult[];
}

const HEADINGS = ['Server', 'Fields', 'Agree', 'Equal', 'Distinct fields', 'Always agree', 'Wrong statuses'];

const agrees = ({ outcome }: FieldResult): boolean => outcome !== 'different';
const hasWrongStatus = ({ call, status }: CallResult): boolean => status !== call.status;

/** Rounded down, so that 100.0% means all. */
const percent = (part: number, whole: number): string =>
  whole === 0 ? '-' : `${(Math.floor((1000 * part) / whole) / 10).toFixed(1)}%`;

/** A field counts once, in however many reads and list items it appears. */
const countDistinct = (fields: FieldResult[]): number =>
  new Set(fields.map(({ path }) => path.replaceAll(/\[\d+\]/g, '[]'))).size;

function figuresOf(results: CallResult[]): string[] {
  const fields = results.flatMap((result) => result.fields);
  const distinct = countDistinct(fields);
  const everDifferent = countDistinct(fields.filter((field) => !agrees(field)));
  return [
    String(fields.length),
    percent(fields.filter(agrees).length, fields.length),
    percent(fields.filter(({ outcome }) => outcome === 'equal').length, fields.length),
    String(distinct),
    percent(distinct - everDifferent, distinct),
    `${results.filter(hasWrongStatus).length} of ${results.length}`,
  ];
}

export function figuresTable(logs: ScoredLog[]): string {
  const rows = [
    HEADINGS,
    ['emulator', ...figuresOf(logs.flatMap((log) => log.emulator))],
    ['echo', ...figuresOf(logs.flatMap((log) => log.echo))],
  ];
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widthOf(column)) : cell.padStart(widthOf(column));
  return rows.map((row) => `  ${row.map(align).join('  ')}`).join('\n');
}

/** A line for each status and field that the emulator got wrong. */
export function emulatorDifferences({ file, emulator }: ScoredLog): string[] {
  return emulator.flatMap((result) => {
    const { call, status, fields } = result;
    const where = `${file}:${call.line}`;
    if (hasWrongStatus(result)) return [`${where}: status of ${call.method}: GKE ${call.status}, emulator ${status}`];
    return fields
      .filter((field) => !agrees(field))
      .map(
        ({ path, recorded = 'absent', answered = 'absent' }) =>
          `${where}: ${path}: GKE ${recorded}, emulator ${answered}`,
      );
  });
}
