// Checks on the JSON that the provider really sent.
import { describeRequest, type HttpRequest } from '../../model/exchange.ts';
import type { ExpectedRequest } from '../../model/test.ts';
import { isJsonObject, type Json, jsonAt, parseJson } from '../../text/json.ts';
import { showValue } from './state.ts';

const LONGEST_LINE = 1000;

/** Whether each expected element can be given an actual one of its own. */
function canPair(fits: readonly boolean[][]): boolean {
  const takenBy = new Map<number, number>();
  const place = (expected: number, tried: Set<number>): boolean =>
    (fits[expected] ?? []).some((doesFit, actual) => {
      if (!doesFit || tried.has(actual)) return false;
      tried.add(actual);
      const holder = takenBy.get(actual);
      if (holder !== undefined && !place(holder, tried)) return false;
      takenBy.set(actual, expected);
      return true;
    });
  return fits.every((_row, expected) => place(expected, new Set()));
}

function differences(expected: unknown, actual: Json | undefined, path: string): string[] {
  const show = (value: unknown): string =>
    value === null ? 'null' : value === undefined ? 'nothing' : showValue(value);
  const unlike = (): string[] => [`${path || 'body'}: expected ${show(expected)}, sent ${show(actual)}`];
  if (expected instanceof RegExp) return typeof actual === 'string' && actual.search(expected) >= 0 ? [] : unlike();
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || (expected.length === 0 && actual.length > 0)) return unlike();
    if (canPair(expected.map((item) => actual.map((it) => differences(item, it, '').length === 0)))) return [];
    const inOrder = expected.flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
    return inOrder.length > 0 ? inOrder : unlike();
  }
  if (!isJsonObject(expected)) return expected === actual ? [] : unlike();
  const inside = Object.entries(expected).flatMap(([key, value]) =>
    differences(value, jsonAt(actual, key), path === '' ? key : `${path}.${key}`),
  );
  return inside.length === 0 && !isJsonObject(actual) ? unlike() : inside;
}

function isAddressed({ method, path }: ExpectedRequest, request: HttpRequest): boolean {
  const { pathname } = new URL(request.url);
  if (method !== undefined && method.toUpperCase() !== request.method) return false;
  return path === undefined || (typeof path === 'string' ? path === pathname : pathname.search(path) >= 0);
}

/** A long line is redacted before it is cut, because half a secret would not be recognised. */
export function checkRequests(
  expectations: readonly ExpectedRequest[],
  sent: readonly HttpRequest[],
  redact = (text: string): string => text,
): string[] {
  return expectations.flatMap((expected) => {
    const [nearest] = sent
      .filter((request) => isAddressed(expected, request))
      .map((request) => ({
        request,
        lines: expected.body === undefined ? [] : differences(expected.body, parseJson(request.body), ''),
      }))
      .sort((a, b) => a.lines.length - b.lines.length);
    if (nearest)
      return nearest.lines.map((line) => `${describeRequest(nearest.request)}: ${redact(line).slice(0, LONGEST_LINE)}`);
    const writes = new Set(sent.filter(({ method }) => method !== 'GET').map(describeRequest));
    const wanted = [expected.method, expected.path].filter(Boolean).join(' ');
    return `expected a request ${wanted}, but the step sent ${[...writes].join(', ') || 'no write'}`;
  });
}
