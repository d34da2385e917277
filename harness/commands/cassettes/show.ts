// A cassette as text to read or to diff.
import { isUtf8 } from 'node:buffer';
import { unzipSync } from 'node:zlib';
import { describePhase } from '../../cassette/cassette.ts';
import { parseCassette, UnreadableCassette } from '../../cassette/har.ts';
import { indentJsonText } from '../../cassette/json-text.ts';
import { describeVarying } from '../../cassette/match/clock.ts';
import type { Headers } from '../../model/exchange.ts';
import { parseJson } from '../../text/json.ts';

const MAX_UNZIPPED_BYTES = 32 * 2 ** 20;

/** A file that is no cassette comes back as it is, because git gives up a whole diff when a textconv fails. */
export function showCassette(text: string, warn: (cause: string) => void): string {
  try {
    const {
      facts: { varying = [], applies = {}, ...facts },
      entries,
    } = parseCassette(text);
    const values = varying.map((it) => `${it.name}: ${describeVarying(it)}`);
    const blocks = entries.map(({ phase, request, response, after = [] }, index) => [
      ...(phase === entries[index - 1]?.phase ? [] : [`# ${describePhase(phase)}`, '']),
      ...after.map((id) => `(after ${id})`),
      ...showMessage(`> ${request.method} ${request.url}`, request),
      ...showMessage(`< ${response.status}`, response),
    ]);
    if (values.length > 0) blocks.unshift(['# values that vary', '', ...values]);
    const made = Object.values(applies).flatMap((answers) => answers.map((it) => showBody(Buffer.from(it, 'base64'))));
    if (made.length > 0) blocks.unshift(['# what the random, time and tls providers made', '', ...made]);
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

function unzipped(bytes: Buffer): Buffer | undefined {
  try {
    return unzipSync(bytes, { maxOutputLength: MAX_UNZIPPED_BYTES });
  } catch {
    return undefined;
  }
}

/** Every byte is shown, since a reviewer must be able to see a secret in any body. */
function showBody(body: Buffer): string {
  if (isUtf8(body) && !body.includes(0)) {
    const text = body.toString();
    return parseJson(text) === undefined ? text : indentJsonText(text);
  }
  const inner = unzipped(body);
  if (inner) return `(${body.length} bytes, compressed)\n${showBody(inner)}`;
  const escaped = body
    .toString('latin1')
    .replace(/[^\n -~]/g, (byte) => `\\x${Buffer.from(byte, 'latin1').toString('hex')}`);
  return `(${body.length} bytes, binary)\n${escaped}`;
}
