// The blocks that a report is made of. Apart from `fence` and `codeList`, they take Markdown.
import { backticksAround, code } from '../../text/markdown.ts';

/** A block, or nothing where a condition left it out. */
export type OptionalBlock = string | false | undefined;

/** Blocks one after the other. Empty ones are left out. */
export const paragraphs = (...parts: readonly OptionalBlock[]): string => parts.filter(Boolean).join('\n\n');

/** A heading and its parts, or '' where every part is empty. */
export function section(title: string, parts: readonly OptionalBlock[], level = 2): string {
  const body = paragraphs(...parts);
  return body && `${'#'.repeat(level)} ${title}\n\n${body}`;
}

/** A code block that shows any text exactly as it is. */
export function fence(content: string, language = ''): string {
  const ticks = backticksAround(content, 3);
  return `${ticks}${language}\n${content.replace(/\r\n?/g, '\n').trimEnd()}\n${ticks}`;
}

/** A bulleted list. An item may hold several blocks. */
export const bullets = (items: readonly string[]): string =>
  items.map((item) => `- ${item.replace(/\n(?=[^\n])/g, '\n  ')}`).join('\n');

/** A bulleted list of names, each shown as code. */
export const codeList = (names: readonly string[]): string => bullets(names.map(code));

/** A table, or '' where there are no rows. */
export function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  if (rows.length === 0) return '';
  const cell = (value: string | number): string => String(value).replaceAll('|', '\\|').replaceAll('\n', '<br>');
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

export type AlertKind = 'NOTE' | 'TIP' | 'IMPORTANT' | 'WARNING' | 'CAUTION';

/** GitHub shows an alert only at the top level: not in a list or in `details`. */
export const alert = (kind: AlertKind, ...parts: readonly OptionalBlock[]): string =>
  `[!${kind}]\n${paragraphs(...parts)}`
    .split('\n')
    .map((line) => (line === '' ? '>' : `> ${line}`))
    .join('\n');

/** A block that is folded until it is clicked. `summary` is not escaped, so it must never hold a user's text. */
export const details = (summary: string, ...parts: readonly OptionalBlock[]): string =>
  paragraphs(`<details><summary>${summary}</summary>`, ...parts, '</details>');
