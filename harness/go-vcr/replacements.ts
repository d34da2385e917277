// Puts this run's values in place of the file's.
import { isUtf8 } from 'node:buffer';
import type { HttpResponse } from '../model/exchange.ts';
import { escapeRegExp } from '../text/regexp.ts';

/** From the file's value to this run's. */
export type Replacements = ReadonlyMap<string, string>;

/** Replaces a value only where no letter or digit touches it, and the longest first. */
export function replaceIn(text: string, replacements: Replacements): string {
  const present = [...replacements.keys()].filter((recorded) => text.includes(recorded));
  if (present.length === 0) return text;
  const choices = present.sort((a, b) => b.length - a.length).map(escapeRegExp);
  const pattern = new RegExp(`(?<=^|[^a-z0-9]|%2F|\\\\n)(?:${choices.join('|')})(?![a-z0-9])`, 'gi');
  return text.replace(pattern, (recorded) => replacements.get(recorded) ?? recorded);
}

export function replaceInResponse({ status, headers, body }: HttpResponse, replacements: Replacements): HttpResponse {
  const entries = Object.entries(headers).map(([name, value]) => [name, replaceIn(value, replacements)]);
  return {
    status,
    headers: Object.fromEntries(entries),
    body: isUtf8(body) ? Buffer.from(replaceIn(body.toString(), replacements)) : body,
  };
}
