// The errors that Terraform reports, its own and those of providers.
import { TestFailure } from '../model/errors.ts';
import { type Json, jsonAt, parseJson, stringAt } from '../text/json.ts';
import type { Output } from './process.ts';

/** Terraform breaks the lines of a message's detail here, where its output is no terminal. */
const WRAP_COLUMN = 77;

export interface TerraformError {
  /** What Terraform or the provider said, without the config's own lines, which must never satisfy an expected error. */
  text: string;
  /** The same words, with the line breaks that Terraform makes for people. */
  printed: string;
  /** The resource and line that it is about. */
  where?: string;
}

/** A command ended with an error of Terraform's or a provider's own. Nothing else can satisfy `expectError`. */
export class TerraformRejection extends TestFailure {
  readonly errors: readonly TerraformError[];

  constructor(command: string, errors: readonly TerraformError[]) {
    const shown = errors.map(({ text, where }) => (where ? `${text}\n(${where})` : text));
    super('terraform', `terraform ${command} failed:\n${shown.join('\n')}`);
    this.errors = errors;
  }
}

/** The lines that a command with `-json` prints. */
export const eventsIn = ({ stdout }: Output): Json[] => stdout.split('\n').flatMap((line) => parseJson(line) ?? []);

export const diagnosticsIn = (output: Output, severity: 'error' | 'warning'): Json[] =>
  eventsIn(output)
    .map((event) => jsonAt(event, 'diagnostic') ?? null)
    .filter((diagnostic) => stringAt(diagnostic, 'severity') === severity);

/** An indented line is left as it is. */
function wrapLine(line: string): string {
  if (line.startsWith(' ')) return line;
  const lines: string[] = [];
  let current = '';
  for (const [piece, word = ''] of line.matchAll(/\s*(\S+)/g)) {
    if (current.length + piece.length > WRAP_COLUMN && word.length < WRAP_COLUMN) {
      lines.push(current);
      current = word;
    } else {
      current += piece;
    }
  }
  return [...lines, current].join('\n');
}

export function errorOfDiagnostic(diagnostic: Json): TerraformError {
  const file = stringAt(diagnostic, 'range', 'filename');
  const line = file && `${file} line ${jsonAt(diagnostic, 'range', 'start', 'line')}`;
  const summary = `Error: ${stringAt(diagnostic, 'summary')}`;
  const detail = stringAt(diagnostic, 'detail') ?? '';
  return {
    text: detail === '' ? summary : `${summary}\n${detail}`,
    printed: `${summary}\n\n${detail.split('\n').map(wrapLine).join('\n')}`,
    where: [stringAt(diagnostic, 'address'), line].filter(Boolean).join(', ') || undefined,
  };
}

/** Some commands have no `-json`. They quote the config as `  12: its line`, secrets included. */
const withoutQuotedConfig = (text: string): string => text.replace(/^ +\d+: .*\n?/gm, '');

/** For a command that has failed. There is at least one. */
export function errorsIn(output: Output): TerraformError[] {
  const diagnostics = diagnosticsIn(output, 'error');
  if (diagnostics.length > 0) return diagnostics.map(errorOfDiagnostic);
  const text = withoutQuotedConfig(output.stderr).trim() || output.ending;
  return [{ text, printed: text }];
}

/** What a command printed, for people. */
export function printedBy({ stdout, stderr }: Output): string {
  const lines = stdout.split('\n').map((line) => {
    const event = parseJson(line);
    const detail = stringAt(event, 'diagnostic', 'detail');
    return [stringAt(event, '@message') ?? line, ...(detail ? [detail] : [])].join('\n');
  });
  return withoutQuotedConfig([...lines, stderr].join('\n'));
}
