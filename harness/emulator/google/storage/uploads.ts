// Reads an upload's request into an object's metadata and content.
import type { HttpRequest } from '../../../model/exchange.ts';
import { isJsonObject, parseJson } from '../../../text/json.ts';
import type { Call } from '../api-method.ts';
import { invalid, notModelled } from '../errors.ts';
import { fillIn } from '../fields.ts';
import type { StoredObject } from '../state.ts';

const BLANK_LINE = '\r\n\r\n';

interface Part {
  contentType?: string;
  content: Buffer;
}

/** `text` is in Latin-1, which has one character for each byte. */
function partIn(text: string): Part {
  const end = text.indexOf(BLANK_LINE);
  if (end < 0) throw invalid('A part of the multipart upload has no blank line after its headers.');
  const contentType = /^content-type: *(.+)$/im.exec(text.slice(0, end))?.[1];
  return { contentType, content: Buffer.from(text.slice(end + BLANK_LINE.length), 'latin1') };
}

function readMultipart({ headers, body }: HttpRequest): StoredObject {
  const boundary = /boundary="?([^";]+)/.exec(headers['content-type'] ?? '')?.[1];
  if (!boundary) throw invalid('A multipart upload needs a boundary in its Content-Type.');
  const texts = `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`);
  const [metadata, media] = texts.slice(1, -1).map(partIn);
  const fields = metadata && parseJson(metadata.content);
  if (!isJsonObject(fields) || !media) throw invalid('A multipart upload needs a JSON part, and then the content.');
  return { fields: fillIn(fields, { contentType: media.contentType }), content: media.content };
}

export function readUpload({ query, request }: Call): StoredObject {
  const type = query.get('uploadType') ?? 'media';
  if (type === 'multipart') return readMultipart(request);
  if (type !== 'media') throw notModelled(`uploads of the type ${type}`);
  return { fields: fillIn({}, { contentType: request.headers['content-type'] }), content: request.body };
}
