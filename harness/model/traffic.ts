// How to read an API's traffic. A cloud has such rules, and the config can add to them.
import type { IgnoredPart, PartPattern } from './config.ts';
import type { Exchange, HttpRequest, HttpResponse } from './exchange.ts';

export interface TrafficRules {
  /** A read may repeat or be left out in replay. Anything else is a write, and plays once. */
  isRead(request: HttpRequest): boolean;
  /** An answer that makes the provider wait and ask again: an unfinished poll, a rate limit, a busy resource. */
  isTransient(exchange: Exchange): boolean;
  /** Whether no write changes the answer to a read, so that a cassette needs it once. */
  isConstant(request: HttpRequest): boolean;
  /** Whether a request polls an operation. */
  isPoll(request: HttpRequest): boolean;
  /** Whether a write removes its resource. */
  isDelete(request: HttpRequest): boolean;
  /** Whether a write gives the same result before or after others of its kind to the same resource. */
  commutes(request: HttpRequest): boolean;
  /** The URL, without query or `:verb`, of the resource that a request reads, makes or changes. */
  resourceOf(request: HttpRequest): string;
  /** The request headers that count in a match, in lower case. `*` stands for any text. */
  headers: readonly string[];
  /** Lists whose order does not count in a match. */
  unordered: readonly PartPattern[];
  /** Parts that the user has chosen not to count. A difference in one is reported, and fails nothing. */
  ignored: readonly IgnoredPart[];
  sharedSets: readonly SharedSetRules[];
  translation: Translation;
}

/** Between an API's messages as they are sent, and the readable form in which they are matched, scrubbed and stored. */
export interface Translation {
  /** Asks for an answer that can be read. Throws a TestFailure where there can be none. */
  forUpstream(request: HttpRequest): HttpRequest;
  readableRequest(request: HttpRequest): HttpRequest;
  readableResponse(exchange: Exchange): HttpResponse;
  /** Turns the readable answer of a replay back. `memory` lasts for that replay. */
  forProvider(exchange: Exchange, memory: Map<string, string>): HttpResponse;
}

export type RulesOf = (request: HttpRequest) => TrafficRules;

export interface SetChange {
  item: string;
  isAdded: boolean;
}

/** A set that several Terraform resources change at once, in an order and in batches that chance decides. */
export interface SharedSetRules {
  /** Undefined where the request neither reads nor changes such a set. */
  nameOf(request: HttpRequest): string | undefined;
  /** `known` is the last answer about the set that the provider got. */
  changesIn(write: HttpRequest, known: HttpResponse | undefined): SetChange[];
  /** What else a write says, which must be as it was recorded. */
  optionsIn(write: HttpRequest): string;
  /** The answer, as it would be after these changes. */
  withChanges(answer: HttpResponse, changes: readonly SetChange[]): HttpResponse;
}
