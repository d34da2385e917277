// Checks what a user's file exports, and points at the line that is wrong.
import { relative } from 'node:path';
import type { z } from 'zod';
import { UsageError } from '../model/errors.ts';
import { readText } from '../text/file.ts';
import { escapeRegExp } from '../text/regexp.ts';

export const shownPath = (file: string): string => relative('.', file);

/** The line of the last landmark, each being looked for after the one before. The value itself knows no lines. */
export function lineOf(file: string, landmarks: readonly RegExp[]): number {
  const text = readText(file);
  let at = 0;
  let from = 0;
  for (const landmark of landmarks) {
    const found = text.slice(from).search(landmark);
    if (found < 0) continue;
    at = from + found;
    from = at + 1;
  }
  return text.slice(0, at).split('\n').length;
}

export const quoted = (text: string): RegExp => new RegExp(`['"\`]${escapeRegExp(text)}['"\`]`);

const asKey = (key: string): RegExp => new RegExp(`(?<![\\w.])${escapeRegExp(key)}['"]?\\s*[:(]`);

export interface Origin {
  file: string;
  /** The test that the value belongs to. */
  test?: string;
  /** Where in the file's export the value stands. */
  path?: PropertyKey[];
}

export function validate<T>(schema: z.ZodType<T>, value: unknown, { file, test, path = [] }: Origin): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  // A misspelt key is also a missing one, and the misspelling is the better message.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const fullPath = [...path, ...(issue?.path ?? [])];
  const keys = [...fullPath, ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  const landmarks = keys.filter((key) => typeof key === 'string').map(asKey);
  const line = lineOf(file, test === undefined ? landmarks : [quoted(test), ...landmarks]);
  const where = fullPath.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  const subject = [test === undefined ? '' : `test ${test}`, where.replace(/^\./, '')].filter(Boolean).join(', ');
  throw new UsageError(`${shownPath(file)}:${line}: ${subject ? `${subject}: ` : ''}${issue?.message}`);
}
