// A route: a method and path pattern, and the function that answers it.
import type { JsonObject } from '../../text/json.ts';
import type { GoogleCloud } from './state.ts';

export interface Call {
  cloud: GoogleCloud;
  /** The value of a `{name}` in the route's pattern; empty where it has none of that name. */
  param(name: string): string;
  query: URLSearchParams;
  body: JsonObject;
}

export type Answer = (call: Call) => JsonObject;

export interface Route {
  /** Tested against `METHOD /path`. */
  pattern: RegExp;
  answer: Answer;
}

/** In a pattern, `{name}` is one segment and `{name=a|b}` one of those named, where `*` is a segment. */
export function routes(answers: Record<string, Answer>): Route[] {
  return Object.entries(answers).map(([pattern, answer]) => {
    const source = pattern.replaceAll(
      /\{(\w+)(?:=([^}]+))?\}/g,
      (_, name: string, choices = '*') => `(?<${name}>${choices.replaceAll('*', '[^/:]+')})`,
    );
    return { pattern: new RegExp(`^${source}$`), answer };
  });
}
