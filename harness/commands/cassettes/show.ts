// A cassette as text to read or to diff.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { describePhase } from '../../cassette/cassette.ts';
import { parseCassette, UnreadableCassette } from '../../cassette/har.ts';
import type { Headers } from '../../model/exchange.ts';
import { parseJson } from '../../text/json.ts';

/** A file that is no cassette comes back as it is, because git gives up a whole diff when a textconv fails. */
export function showCassette(text: string, warn: (cause: string) => void): string {
  try {
    const {
      facts: { varying = [], ...facts },
      entries,
    } = parseCassette(text);
    const values = varying.map(({ name, value, pattern }) => `${name}: ${value}, or any that fits ${pattern}`);
    const blocks = entries.map(({ phase, request, response, after = [] }, index) => [
      ...(phase === entries[index - 1]?.phase ? [] : [`# ${describePhase(phase)}`, '']),
      ...after.map((id) => `(after ${id})`),
      ...showMessage(`> ${request.method} ${request.url}`, request),
      ...showMessage(`< ${response.status}`, response),
    ]);
    if (values.length > 0) blocks.unshift(['# values that vary', '', ...values]);
    return [JSON.stringify(facts, null, 2), ...blocks.map((lines) => lines.join('\n'))].join('\n\n');
  } catch (error) {
    if (!(error instanceof UnreadableCassette || error instanceof RangeError)) throw error;
    warn(error instanceof UnreadableCassette ? error.message : 'is nested too deeply');
    return text;
  }
}

function showMessage(firstLine: string, { headers, body }: { headers: Headers; body: Buffer }): string[] {
  const lines = [firstLine, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`)];
  return body.length === 0 ? lines : [...lines, showBody(body)];
}

function showBody(body: Buffer): string {
  if (!isUtf8(body) || body.includes(0)) {
    return `(${body.length} bytes, SHA-256 ${createHash('sha256').update(body).digest('hex')})`;
  }
  const json = parseJson(body);
  return json === undefined ? body.toString() : JSON.stringify(json, null, 2);
}
