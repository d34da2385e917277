// A cassette as HAR 1.2, and back. tfvcr's own fields begin with an underscore, as HAR allows.
import { randomUUID } from 'node:crypto';
import type { Har, HarEntry } from '@pollyjs/persister';
import { z } from 'zod';
import type { Headers } from '../model/exchange.ts';
import { CASSETTE_SOURCES } from '../model/result.ts';
import { type Json, jsonAt, parseJson } from '../text/json.ts';
import { isLarge } from '../text/large.ts';
import { readPackageVersion } from '../text/package-version.ts';
import { type Cassette, type Recorded, rankOf } from './cassette.ts';
import { restoreBody, storeBody, storedBodyShape } from './stored-body.ts';

const FORMAT_VERSION = 2;

/** Its message completes "the cassette FILE …". */
export class UnreadableCassette extends Error {}

function isRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const headers = z.array(z.object({ name: z.string(), value: z.string() }));
const encoding = z.literal('base64').optional();
const varying = z.object({
  name: z.string(),
  value: z.string().min(1),
  pattern: z.string().refine(isRegExp, 'it is no regular expression'),
  clock: z.object({ offsetMinutes: z.array(z.number()), isCoarse: z.boolean() }).optional(),
});

export const replacementsShape = z
  .array(
    z.object({ step: z.int().positive(), address: z.string(), resource: z.string(), forcedBy: z.array(z.string()) }),
  )
  .optional();

const harShape = z.object({
  log: z.object({
    _tfvcr: z.object({
      source: z.enum(CASSETTE_SOURCES),
      recordedAt: z.iso.datetime(),
      terraform: z.string(),
      providers: z.record(z.string(), z.string()),
      seed: z.string(),
      writtenWithSeed: z.string().optional(),
      place: z.object({ project: z.string(), region: z.string(), zone: z.string() }),
      command: z.string().optional(),
      go: z.literal('compiled').optional(),
      variables: z.record(z.string(), z.string()).optional(),
      varying: z.array(varying).optional(),
      unordered: z.array(z.string()).optional(),
      secrets: z.record(z.string(), z.array(z.string())).optional(),
      replacements: replacementsShape,
      checked: z.array(z.string()).optional(),
      applies: z.record(z.string(), z.array(z.base64())).optional(),
      generated: z.record(z.string(), z.array(z.record(z.string(), z.json()))).optional(),
    }),
    entries: z.array(
      z.object({
        _step: z.union([z.int().positive(), z.literal('destroy')]),
        _id: z.string().optional(),
        _after: z.array(z.string()).optional(),
        request: z.object({
          method: z.string(),
          url: z.url(),
          headers,
          postData: storedBodyShape.extend({ _encoding: encoding }).optional(),
        }),
        response: z.object({
          status: z.int().min(100).max(599),
          headers,
          content: storedBodyShape.extend({ encoding }),
        }),
      }),
    ),
  }),
});

/** A replay has no use for times and sizes, and they would change in every recording. HAR has -1 for "not known". */
const NO_TIMES = { startedDateTime: '1970-01-01T00:00:00.000Z', time: 0, timings: { send: 0, wait: 0, receive: 0 } };
const NO_SIZES = { headersSize: -1, bodySize: -1 };

function storedEntry({ request, response }: HarEntry, recorded: Recorded): object {
  const { url, body } = recorded.request;
  const { encoding: _encoding, ...sent } = storeBody(body);
  const mimeType = recorded.request.headers['content-type'] ?? 'text/plain';
  const postData = body.length > 0 ? { mimeType, text: '', ...sent, _encoding } : undefined;
  // Polly rewrites the query, so it is taken from the request as it was sent.
  const queryString = [...new URL(url).searchParams].map(([name, value]) => ({ name, value }));
  const content = { mimeType: response.content.mimeType, size: -1, ...storeBody(recorded.response.body) };
  return {
    _step: recorded.phase,
    _id: recorded.id,
    _after: recorded.after,
    request: { ...request, url, queryString, postData, ...NO_SIZES },
    response: { ...response, content, ...NO_SIZES },
    cache: {},
    ...NO_TIMES,
  };
}

export async function harOf({ facts, entries }: Cassette): Promise<Har> {
  const { toHarEntries } = await import('./polly.ts');
  const stored = (await toHarEntries(entries)).map((entry, index) => storedEntry(entry, entries[index] as Recorded));
  const { source, recordedAt, seed, writtenWithSeed = seed, ...others } = facts;
  const _tfvcr = { format: FORMAT_VERSION, source, recordedAt, seed, writtenWithSeed, ...others };
  const creator = { name: 'Polly.JS', version: '6.0.6', comment: `tfvcr ${readPackageVersion()}` };
  return { log: { version: '1.2', creator, _tfvcr, entries: stored } } as unknown as Har;
}

/** What every recording changes stands on one line, as does each header, query parameter and set of timings. */
export function formatHar(har: Har): string {
  const changing = /"recordedAt": .*\n\s+"seed": .*\n\s+"writtenWithSeed"/;
  const smallObject = /\{\n\s+"(?:name": .*,\n\s+"value": [^{[].*|send": 0,\n.*\n.*)\n\s+\}/g;
  const inOneLine = (text: string): string => text.replace(/\n\s+/g, ' ');
  // Each edit copies the text, so large bodies are put in last.
  const marker = randomUUID();
  const large: string[] = [];
  function setAside(_key: string, value: unknown): unknown {
    if (typeof value !== 'string' || !isLarge(value)) return value;
    large.push(value);
    return marker;
  }
  const text = JSON.stringify(har, setAside, 2).replace(changing, inOneLine).replace(smallObject, inOneLine);
  const [first = '', ...rest] = `${text}\n`.split(`"${marker}"`);
  return rest.reduce((whole, piece, index) => whole + JSON.stringify(large[index]) + piece, first);
}

function whyNotJson(content: string): string {
  if (content.trim() === '') return 'is empty';
  if (content.startsWith('version https://git-lfs')) return 'is a Git LFS pointer: run `git lfs pull`';
  const conflict = content.split('\n').findIndex((line) => line.startsWith('<<<<<<< '));
  if (conflict >= 0) return `has a merge conflict at line ${conflict + 1}`;
  return `is cut off or damaged: its ${content.split('\n').length} lines are not valid JSON`;
}

/** It is only known to be JSON until `cassetteOf` has read it. */
export function parseHar(content: string): Har {
  const json = parseJson(content);
  if (json === undefined) throw new UnreadableCassette(whyNotJson(content));
  return json as unknown as Har;
}

const headersFrom = (pairs: z.infer<typeof headers>): Headers =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

function recordedFrom(entry: z.infer<typeof harShape>['log']['entries'][number]): Recorded {
  const { _step, _id, _after, request, response } = entry;
  return {
    phase: _step,
    request: {
      method: request.method,
      url: request.url,
      headers: headersFrom(request.headers),
      body: restoreBody({ ...request.postData, encoding: request.postData?._encoding }),
    },
    response: { status: response.status, headers: headersFrom(response.headers), body: restoreBody(response.content) },
    ...(_id && { id: _id }),
    ...(_after && { after: _after }),
  };
}

export function cassetteOf(har: Har): Cassette {
  const format = jsonAt(har as unknown as Json, 'log', '_tfvcr', 'format');
  if (typeof format !== 'number') throw new UnreadableCassette('was not recorded by tfvcr: it names no format version');
  if (format > FORMAT_VERSION) {
    throw new UnreadableCassette(
      `has format version ${format}, which is newer than this tfvcr reads (${FORMAT_VERSION}): upgrade tfvcr`,
    );
  }
  const { data, error } = harShape.safeParse(har);
  if (!data) {
    const [issue] = error.issues;
    throw new UnreadableCassette(`is damaged at ${issue?.path.join('.')}: ${issue?.message}`);
  }

  const entries = data.log.entries.map(recordedFrom);
  const isOutOfOrder = entries.some(({ phase }, index) => rankOf(phase) < rankOf(entries[index - 1]?.phase ?? 0));
  if (isOutOfOrder) throw new UnreadableCassette('is damaged: its steps are out of order');
  const { writtenWithSeed, ...facts } = data.log._tfvcr;
  const hasOlderNames = writtenWithSeed !== undefined && writtenWithSeed !== facts.seed;
  return {
    facts: hasOlderNames ? { ...facts, writtenWithSeed } : facts,
    entries,
    ...(format === 1 && { isFormat1: true }),
  };
}

export const formatCassette = async (cassette: Cassette): Promise<string> => formatHar(await harOf(cassette));

export const parseCassette = (content: string): Cassette => cassetteOf(parseHar(content));
