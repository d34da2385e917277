// Users' words as one line of GitHub Markdown that formats nothing, links nothing and pings nobody.

const oneLine = (words: string): string => words.replace(/[\s\p{Cc}]+/gu, ' ').trim();

// An underscore inside a word is no emphasis, and names are full of them.
const escapeMarkup = (words: string): string =>
  words.replace(/[\\`*[\]<>&~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&');

// GitHub finds mentions, issues, addresses and emoji after it has removed backslashes. Only code is safe from that.
const LINKED_BY_GITHUB = /@\w|#\d|GH-\d|:\/\/|www\.|:[\w+-]+:/i;

/** More backticks than any run of them in `content`, and at least `least`. */
export function backticksAround(content: string, least: number): string {
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

export function code(words: string): string {
  const content = oneLine(words);
  if (content === '') return '';
  // No code span can hold this pair inside a table.
  if (content.includes('\\|')) return `<code>${escapeMarkup(content)}</code>`;
  const ticks = backticksAround(content, 1);
  const padding = /^`|`$/.test(content) ? ' ' : '';
  return `${ticks}${padding}${content}${padding}${ticks}`;
}

/** Escapes prose. Pipes are left for `table` to escape, since they mean something only there. */
export function text(words: string): string {
  return oneLine(words)
    .split(' ')
    .map((word) => (LINKED_BY_GITHUB.test(word) ? code(word) : escapeMarkup(word)))
    .join(' ')
    .replace(/^[#+=-]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

/** `label` is Markdown. Without a URL, the result is the label alone. */
export function link(label: string, url: string | undefined): string {
  if (!url) return label;
  const encode = (character: string): string => `%${Buffer.from(character).toString('hex').toUpperCase()}`;
  return `[${label}](${url.replace(/[ \t\r\n()<>\\|`]/g, encode)})`;
}

/** A count with its noun: `1 test`, `2 tests`. */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;
