// Commands that users are told to paste into a shell.
import type { Mode } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import { escapeRegExp } from './regexp.ts';

const quote = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

export const shellCommand = (words: readonly string[]): string => words.map(quote).join(' ');

/** `--allow` takes this word for Go tests that call t.Skip. */
export const ALLOW_SKIPPED = 'skipped';

/** The flags that let a test with these needs run. A Go test that VCR must skip runs only live. */
export function flagsToRun({ skip }: Pick<TestCase, 'skip'>, needs: readonly string[], wanted: Mode): string[] {
  const mode = skip?.when === 'cassette' ? 'live' : wanted;
  const allow = [...needs, ...(skip?.when === 'always' ? [ALLOW_SKIPPED] : [])];
  return [...(mode === 'replay' ? [] : ['--mode', mode]), ...(allow.length > 0 ? ['--allow', allow.join(',')] : [])];
}

/** A URL may hold a password, and the command ends up in reports. */
export const upstreamFlags = (upstream: string): string[] =>
  upstream === 'cloud' ? [] : ['--upstream', upstream.replace(/\/\/[^/]*@/, '//')];

/** The command that runs one test of a file, with further flags. */
export function commandForTest(test: { file: string; name: string }, flags: readonly string[] = []): string {
  return shellCommand(['tfvcr', 'run', test.file, '--grep', `^${escapeRegExp(test.name)}$`, ...flags]);
}
