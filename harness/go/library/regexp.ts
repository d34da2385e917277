// Translates Go's regular expressions (RE2) into JavaScript's.
import { escapeRegExp } from '../../text/regexp.ts';

const POSIX_CLASSES: Record<string, string> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  blank: ' \\t',
  digit: '0-9',
  lower: 'a-z',
  punct: '!-/:-@\\[-`{-~',
  space: '\\s',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9a-fA-F',
};
const SPELLINGS: Record<string, string> = {
  '\\A': '(?<![\\s\\S])',
  '\\z': '(?![\\s\\S])',
  '\\a': '\\x07',
  '(?P<': '(?<',
  '[]': '[\\]',
  '[^]': '[^\\]',
};
const TOKEN = /\\Q([\s\S]*?)(?:\\E|$)|\[:(\^?\w+):\]|(\\[pPC]|\\x\{)|\\[\s\S]|\(\?P<|\[\^?\]/g;

/** `undefined` for a pattern that JavaScript would read differently, or not at all. */
export function translateRegExp(pattern: string): RegExp | undefined {
  const [prefix = '', flags = ''] =
    /^(?:\(\?[ims]+\))+/.exec(pattern)?.flatMap((all) => [all, all.replace(/\W/g, '')]) ?? [];
  let isExact = true;
  const source = pattern.slice(prefix.length).replace(TOKEN, (token, quoted, posix, unsupported) => {
    if (quoted !== undefined) return escapeRegExp(quoted);
    if (unsupported || (posix && !Object.hasOwn(POSIX_CLASSES, posix))) isExact = false;
    return POSIX_CLASSES[posix] ?? SPELLINGS[token] ?? token;
  });
  try {
    return isExact ? new RegExp(source, [...new Set(flags)].join('')) : undefined;
  } catch {
    return undefined;
  }
}
