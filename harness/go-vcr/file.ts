// Reads a go-vcr cassette, in version 1 or 2 of its YAML format.
import { statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { type Document, isNode, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { messageOf, UsageError } from '../model/errors.ts';
import type { Exchange, Headers } from '../model/exchange.ts';
import { readText } from '../text/file.ts';

const LARGEST_FILE_MIB = 64;

/** These describe one connection or one encoding of the body, so an `Exchange` has none of them. */
const WIRE_HEADER = /^(host|connection|keep-alive|trailer|upgrade|content-length|(content|transfer)-encoding)$/;

/** Go writes a body that is not UTF-8 as `!!binary`. */
const body = z.union([z.string(), z.instanceof(Uint8Array)]).nullish();
const headers = z.record(z.string(), z.array(z.coerce.string())).nullish();

const interaction = z.object({
  request: z.object({ body, headers, url: z.url({ protocol: /^https?$/ }), method: z.string().min(1) }),
  response: z.object({
    body,
    headers,
    code: z.int().min(100).max(599),
    duration: z.string().regex(/^$|s$/).optional(),
  }),
});
type Interaction = z.infer<typeof interaction>;

const outline = z.object({ version: z.number(), interactions: z.unknown().optional() });
const cassette = z.object({ interactions: z.array(interaction) });

/** A UsageError, with the file's name and a line, for anything but a whole cassette. */
export function readCassette(file: string): Exchange[] {
  if (statSync(file).size > LARGEST_FILE_MIB * 2 ** 20) {
    throw new UsageError(`${file} is larger than ${LARGEST_FILE_MIB} MiB, the limit for a go-vcr cassette.`);
  }
  const text = readText(file);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error' });
  const end = text.trimEnd().length;
  const refusal = (offset: number, problem: string): UsageError =>
    new UsageError(`${file}:${lineCounter.linePos(Math.min(offset, end)).line || 1}: ${problem}`);

  if (end === 0) throw refusal(0, 'the file is empty, so it is not a go-vcr cassette.');
  const [syntaxError] = document.errors;
  if (syntaxError) {
    throw refusal(syntaxError.pos[0], `the file is cut off, or is not a go-vcr cassette (${syntaxError.message}).`);
  }
  const content = contentOf(document);
  const version = outline.safeParse(content).data?.version;
  if (version === undefined) throw refusal(0, 'this is not a go-vcr cassette, which starts with its version.');
  if (version !== 1 && version !== 2) {
    throw refusal(offsetOf(document, ['version']), `tfvcr reads versions 1 and 2 of go-vcr's format, not ${version}.`);
  }

  const parsed = cassette.safeParse(content);
  if (!parsed.success) {
    const path = parsed.error.issues[0]?.path ?? [];
    const problem = `${path.join('.')} is missing or wrong`;
    throw refusal(offsetOf(document, path), `the file is cut off, or is not a go-vcr cassette (${problem}).`);
  }
  const { interactions } = parsed.data;
  // The duration is the last line of an interaction. Only the early writers of version 1 left it out.
  const last = interactions.at(-1);
  const hasDurations = version === 2 || interactions.some(({ response }) => response.duration !== undefined);
  if (hasDurations && last && last.response.duration === undefined) {
    throw refusal(end, 'the file is cut off (its last response has no duration).');
  }
  return interactions.map((each, index) => {
    try {
      return exchangeOf(each);
    } catch (error) {
      const offset = offsetOf(document, ['interactions', index, 'response', 'body']);
      throw refusal(offset, `this body cannot be decompressed (${messageOf(error)}).`);
    }
  });
}

/** Undefined where the document's aliases cannot be resolved. go-vcr writes none. */
function contentOf(document: Document): unknown {
  try {
    return document.toJS();
  } catch {
    return undefined;
  }
}

/** Where the value at `path` starts. For one that is missing, where the nearest value around it ends. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  for (let depth = path.length; depth >= 0; depth--) {
    const node = document.getIn(path.slice(0, depth), true);
    if (!isNode(node) || !node.range) continue;
    const [start, end] = node.range;
    return depth === path.length ? start : end - 1;
  }
  return 0;
}

function headersOf(message: Interaction['request' | 'response']): Headers {
  const entries = Object.entries(message.headers ?? {}).map(([name, values]) => [
    name.toLowerCase(),
    values.join(', '),
  ]);
  return Object.fromEntries(entries.filter(([name = '']) => !WIRE_HEADER.test(name)));
}

function bodyOf(message: Interaction['request' | 'response']): Buffer {
  const bytes = Buffer.from(message.body ?? '');
  const isCompressed = bytes.length > 0 && message.headers?.['Content-Encoding']?.includes('gzip');
  return isCompressed ? gunzipSync(bytes, { maxOutputLength: LARGEST_FILE_MIB * 2 ** 20 }) : bytes;
}

const exchangeOf = ({ request, response }: Interaction): Exchange => ({
  request: { method: request.method, url: request.url, headers: headersOf(request), body: bodyOf(request) },
  response: { status: response.code, headers: headersOf(response), body: bodyOf(response) },
});
