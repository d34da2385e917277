// Patterns in which `*` stands for any text.
import { escapeRegExp } from './regexp.ts';

const compiled = new Map<string, RegExp>();

export function fitsWildcard(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text;
  const expression = compiled.get(pattern) ?? new RegExp(`^${pattern.split('*').map(escapeRegExp).join('.*')}$`, 's');
  compiled.set(pattern, expression);
  return expression.test(text);
}
