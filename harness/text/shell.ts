// Commands that users are told to paste into a shell.

const quote = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

export const shellCommand = (words: readonly string[]): string => words.map(quote).join(' ');

/** `upstream` is what the user gave `--upstream`. A URL loses its password, because the command ends up in reports. */
export const upstreamFlags = (upstream: string): string[] =>
  upstream.toLowerCase() === 'cloud' ? [] : ['--upstream', upstream.replace(/\/\/[^/]*@/, '//')];
