// Reads and writes multipart bodies, so that each part can be scrubbed and matched by itself.
import type { Headers } from '../model/exchange.ts';

/** A request, an answer, or one part of either. */
export interface Message {
  headers: Headers;
  body: Buffer;
}

/** A sender makes up a new boundary for each body. A cassette has this one in its place. */
const STEADY_BOUNDARY = 'tfvcr-boundary';
const BOUNDARY = /^(multipart\/.*?;\s*boundary=)(?:"([^"]+)"|([^\s;]+))/i;

function readPart(text: string): Message | undefined {
  const [, head = '', rest] = /^[ \t]*\r\n((?:[\w-]+:.*\r\n)*)\r\n([\s\S]*)$/.exec(text) ?? [];
  if (rest === undefined) return undefined;
  const lines = [...head.matchAll(/^([\w-]+):\s*(.*)/gm)];
  const headers = Object.fromEntries(lines.map(([, name = '', value = '']) => [name.toLowerCase(), value]));
  return { headers, body: Buffer.from(rest, 'latin1') };
}

/** Undefined where the message is not multipart, or not well formed. */
export function readParts({ headers, body }: Message): Message[] | undefined {
  const [, , quoted, bare] = BOUNDARY.exec(headers['content-type'] ?? '') ?? [];
  const boundary = quoted ?? bare;
  if (boundary === undefined) return undefined;
  // Latin-1 has a character for every byte, so binary parts come back as they were.
  const [_preamble, ...pieces] = `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`);
  if (!pieces.pop()?.startsWith('--')) return undefined;
  const parts = pieces.map(readPart);
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

/** A multipart message with other parts, and with a boundary that is the same in every run. */
export function withParts({ headers }: Message, parts: readonly Message[]): Message {
  let boundary = STEADY_BOUNDARY;
  while (parts.some(({ body }) => body.includes(boundary))) boundary += '-x';
  const written = parts.map((part) => {
    const head = Object.entries(part.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    return `--${boundary}\r\n${head.join('')}\r\n${part.body.toString('latin1')}\r\n`;
  });
  return {
    headers: { ...headers, 'content-type': (headers['content-type'] ?? '').replace(BOUNDARY, `$1${boundary}`) },
    body: Buffer.from(`${written.join('')}--${boundary}--\r\n`, 'latin1'),
  };
}

/** The name of the form's field that a part holds. */
export const fieldOf = ({ headers }: Message): string | undefined =>
  /;\s*name="([^"]*)"/i.exec(headers['content-disposition'] ?? '')?.[1];
