// A method of a Google API: the pattern of its requests, and the function that answers them.
import type { HttpRequest, HttpResponse } from '../../model/exchange.ts';
import type { JsonObject } from '../../text/json.ts';
import type { GoogleCloud } from './state.ts';

export interface Call {
  cloud: GoogleCloud;
  /** The value of a `{name}` in the method's pattern, or '' where the pattern has no such name. */
  param(name: string): string;
  query: URLSearchParams;
  /** Empty for an upload, whose content is in `request`. */
  body: JsonObject;
  request: HttpRequest;
}

/** An answer that is not a JSON message with the status 200. */
export class RawAnswer {
  readonly response: HttpResponse;

  constructor(response: HttpResponse) {
    this.response = response;
  }
}

export type Answer = (call: Call) => JsonObject | RawAnswer;

export interface ApiMethod {
  /** Tested against `METHOD /path`. */
  pattern: RegExp;
  answer: Answer;
}

/** In a pattern, `{name}` matches any one segment. `{name=a|b/*}` matches `a`, or `b/` and any one segment. */
export function apiMethods(answers: Record<string, Answer>): ApiMethod[] {
  return Object.entries(answers).map(([pattern, answer]) => {
    const expression = pattern.replaceAll(
      /\{(\w+)(?:=([^}]+))?\}/g,
      (_, name: string, choices = '*') => `(?<${name}>${choices.replaceAll('*', '[^/:]+')})`,
    );
    return { pattern: new RegExp(`^${expression}$`), answer };
  });
}
