// A body as a cassette holds it. HAR has one string for a body, and a diff would show all of it as one changed line.
// So a long body is spread over lines, in a way that gives back every byte.
import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { parseJson } from '../text/json.ts';
import { isLarge, makeRoomFor, sharedBytes } from '../text/large.ts';

/** A shorter text stays in HAR's own field. */
const LONGEST_IN_ONE_LINE = 100;
/** Indenting deeper JSON would take more room than it has content. */
const DEEPEST_SPREAD_JSON = 50;
const INDENTS = [0, 2, 4];
/** After a line, a tag, a field of a form, or a member of JSON. */
const BREAK = /(?<=\n)|(?<=>)(?=<[^/])|(?<=&)|(?<=,)(?=["{])/;

export const storedBodyShape = z.object({
  text: z.string().optional(),
  /** The body is this value, written with `_indent` spaces and followed by `_end`. */
  _json: z.unknown().optional(),
  _indent: z.int().min(0).max(10).optional(),
  _end: z.string().optional(),
  /** The body is these pieces, joined. */
  _lines: z.array(z.string()).optional(),
});

export type StoredBody = z.infer<typeof storedBodyShape> & { encoding?: 'base64' };

function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth < DEEPEST_SPREAD_JSON && Object.values(value).every((child) => isShallow(child, depth + 1));
}

/** Undefined unless writing the value again gives the same text. */
function asJson(text: string): StoredBody | undefined {
  const value = parseJson(text);
  if (typeof value !== 'object' || !isShallow(value)) return undefined;
  const end = text.slice(text.trimEnd().length);
  const indent = INDENTS.find((spaces) => JSON.stringify(value, null, spaces) + end === text);
  return indent === undefined ? undefined : { _json: value, _indent: indent || undefined, _end: end || undefined };
}

export function storeBody(body: Buffer): StoredBody {
  makeRoomFor(body);
  if (!isUtf8(body)) return { text: body.toString('base64'), encoding: 'base64' };
  const text = body.toString();
  // Nobody reads the diff of a large one.
  if (text.length <= LONGEST_IN_ONE_LINE || isLarge(body)) return { text };
  return asJson(text) ?? { _lines: text.split(BREAK) };
}

export function textOfStored({ text = '', _json, _indent, _end = '', _lines }: StoredBody): string {
  return _json === undefined ? (_lines?.join('') ?? text) : JSON.stringify(_json, null, _indent) + _end;
}

export const restoreBody = (stored: StoredBody): Buffer =>
  sharedBytes(stored.encoding ? Buffer.from(textOfStored(stored), stored.encoding) : textOfStored(stored));
