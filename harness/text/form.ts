// Bodies of the type application/x-www-form-urlencoded.
import type { HttpRequest } from '../model/exchange.ts';

/** Undefined where the body is no form. curl gives that type to whatever it posts, JSON included. */
export function formIn({ headers, body }: Pick<HttpRequest, 'headers' | 'body'>): URLSearchParams | undefined {
  if (!headers['content-type']?.toLowerCase().startsWith('application/x-www-form-urlencoded')) return undefined;
  const text = body.toString('latin1');
  const isEncoded = /^[\w%][\x21-\x7e]*$/.test(text) && text.includes('=');
  return isEncoded ? new URLSearchParams(text) : undefined;
}
