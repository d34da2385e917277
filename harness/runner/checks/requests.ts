// Checks on the JSON that the provider really sent.
import { describeRequest, type HttpRequest } from '../../model/exchange.ts';
import type { ExpectedRequest } from '../../model/test.ts';
import type { RulesOf } from '../../model/traffic.ts';
import { digitsOf, parseExactJson } from '../../text/exact-json.ts';
import { isJsonObject, type Json, jsonAt } from '../../text/json.ts';
import { showValue } from './values.ts';

const LONGEST_LINE = 1000;

/** Gives each expected item an actual one of its own, as far as that can be done, and returns those left without. */
function unpaired<Expected, Actual>(
  expected: readonly Expected[],
  actual: readonly Actual[],
  fits: (expected: Expected, actual: Actual) => boolean,
): Expected[] {
  const candidates = expected.map((item) => [...actual.keys()].filter((at) => fits(item, actual[at] as Actual)));
  const holders = new Map<number, number>();
  // An item may take a candidate from another, if that one can move on to a further candidate.
  function pair(item: number, tried: Set<number>): boolean {
    for (const candidate of candidates[item] as number[]) {
      if (tried.has(candidate)) continue;
      tried.add(candidate);
      const holder = holders.get(candidate);
      if (holder !== undefined && !pair(holder, tried)) continue;
      holders.set(candidate, item);
      return true;
    }
    return false;
  }
  return expected.filter((_item, index) => !pair(index, new Set()));
}

function show(value: unknown): string {
  if (value === undefined) return 'nothing';
  return value === null ? 'null' : showValue(value);
}

function isSameScalar(expected: unknown, actual: Json | undefined): boolean {
  if (expected instanceof RegExp) return typeof actual === 'string' && actual.search(expected) >= 0;
  const digits = digitsOf(actual);
  if (typeof expected === 'bigint') return typeof actual !== 'string' && String(expected) === String(digits ?? actual);
  return expected === (digits === undefined ? actual : Number(digits));
}

function differences(expected: unknown, actual: Json | undefined, path: string): string[] {
  const unlike = [`${path || 'body'}: expected ${show(expected)}, sent ${show(actual)}`];
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || (expected.length === 0 && actual.length > 0)) return unlike;
    if (unpaired(expected, actual, (item, other) => differences(item, other, path).length === 0).length === 0)
      return [];
    const inOrder = expected.flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
    return inOrder.length > 0 ? inOrder : unlike;
  }
  if (!isJsonObject(expected) || expected instanceof RegExp) return isSameScalar(expected, actual) ? [] : unlike;
  const inside = Object.entries(expected).flatMap(([key, value]) =>
    differences(value, jsonAt(actual, key), path === '' ? key : `${path}.${key}`),
  );
  return inside.length === 0 && !isJsonObject(actual) ? unlike : inside;
}

function isAddressed({ method, path }: ExpectedRequest, request: HttpRequest): boolean {
  const { pathname } = new URL(request.url);
  if (method !== undefined && method.toUpperCase() !== request.method) return false;
  return path === undefined || (typeof path === 'string' ? path === pathname : pathname.search(path) >= 0);
}

const differencesInBody = ({ body }: ExpectedRequest, request: HttpRequest): string[] =>
  body === undefined ? [] : differences(body, parseExactJson(request.body.toString()), '');

export const fitsRequest = (expected: ExpectedRequest, request: HttpRequest): boolean =>
  isAddressed(expected, request) && differencesInBody(expected, request).length === 0;

export const describeExpected = ({ method, path }: ExpectedRequest): string =>
  ['request', method, path].filter(Boolean).join(' ');

/** Gives a line for every violation. A long one is redacted before it is cut, because half a secret would not be recognised. */
export function checkRequests(
  expectations: readonly ExpectedRequest[],
  sent: readonly HttpRequest[],
  redact: (text: string) => string,
  rulesOf: RulesOf,
): string[] {
  const writes = sent.filter((request) => !rulesOf(request).isRead(request));
  const describedWrites = [...new Set(writes.map(describeRequest))].join(', ');
  if (expectations.length === 0) {
    return writes.length > 0 ? [`expected no write, but the step sent ${describedWrites}`] : [];
  }

  function explain(expected: ExpectedRequest): string[] {
    const wanted = describeExpected(expected);
    const [nearest] = sent
      .filter((request) => isAddressed(expected, request))
      .map((request) => ({ request, lines: differencesInBody(expected, request) }))
      .sort((a, b) => a.lines.length - b.lines.length);
    if (nearest === undefined) return [`expected a ${wanted}, but the step sent ${describedWrites || 'no write'}`];
    if (nearest.lines.length === 0) return [`expected one more ${wanted} than the step sent`];
    return nearest.lines.map((line) => `${describeRequest(nearest.request)}: ${redact(line).slice(0, LONGEST_LINE)}`);
  }
  return unpaired(expectations, sent, fitsRequest).flatMap(explain);
}
