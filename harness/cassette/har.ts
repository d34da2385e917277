// A cassette as HAR 1.2 text, and back. tfvcr's own fields begin with an underscore, as HAR allows.
import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import type { Headers } from '../model/exchange.ts';
import { CASSETTE_SOURCES } from '../model/result.ts';
import { jsonAt, parseJson } from '../text/json.ts';
import { readPackageVersion } from '../text/package-version.ts';
import { type Cassette, type Recorded, rankOf } from './cassette.ts';

export const FORMAT_VERSION = 1;

/** Its message completes "the cassette FILE …". */
export class UnreadableCassette extends Error {}

const headers = z.array(z.object({ name: z.string(), value: z.string() }));
const text = z.string().optional();
const encoding = z.literal('base64').optional();

const harShape = z.object({
  log: z.object({
    _tfvcr: z.object({
      source: z.enum(CASSETTE_SOURCES),
      recordedAt: z.iso.datetime(),
      terraform: z.string(),
      providers: z.record(z.string(), z.string()),
      seed: z.string(),
      place: z.object({ project: z.string(), region: z.string(), zone: z.string() }),
      command: z.string().optional(),
      applies: z.record(z.string(), z.array(z.base64())).optional(),
      generated: z.record(z.string(), z.array(z.record(z.string(), z.json()))).optional(),
    }),
    entries: z.array(
      z.object({
        _step: z.union([z.int().positive(), z.literal('destroy')]),
        request: z.object({
          method: z.string(),
          url: z.url(),
          headers,
          postData: z.object({ text, _encoding: encoding }).optional(),
        }),
        response: z.object({ status: z.int().min(100).max(599), headers, content: z.object({ text, encoding }) }),
      }),
    ),
  }),
});

/** Puts each header, query parameter and set of timings on one line, which leaves the bodies easy to find. */
function withSmallObjectsOnOneLine(indented: string): string {
  const smallObject = /\{\n\s+"(?:name": .*,\n\s+"value": .*|send": 0,[^}]+)\n\s+\}/g;
  return indented.replace(smallObject, (object) => object.replace(/\n\s+/g, ' '));
}

export async function formatCassette({ facts, entries }: Cassette): Promise<string> {
  const { toHarEntries } = await import('./polly.ts');
  const harEntries = (await toHarEntries(entries)).map(({ request, response }, index) => {
    const { phase, request: sent } = entries[index] as Recorded;
    const postData = request.postData && { ...request.postData, _encoding: isUtf8(sent.body) ? undefined : 'base64' };
    const queryString = [...new URL(sent.url).searchParams].map(([name, value]) => ({ name, value }));
    // Times are left at zero: a replay has no use for them, and they would change in every recording.
    const times = { startedDateTime: facts.recordedAt, time: 0, timings: { send: 0, wait: 0, receive: 0 }, cache: {} };
    return { _step: phase, request: { ...request, url: sent.url, queryString, postData }, response, ...times };
  });
  const creator = { name: 'Polly.JS', version: '6.0.6', comment: `tfvcr ${readPackageVersion()}` };
  const log = { version: '1.2', creator, _tfvcr: { format: FORMAT_VERSION, ...facts }, entries: harEntries };
  return `${withSmallObjectsOnOneLine(JSON.stringify({ log }, null, 2))}\n`;
}

function whyNotJson(content: string): string {
  if (content.trim() === '') return 'is empty';
  if (content.startsWith('version https://git-lfs')) return 'is a Git LFS pointer: run `git lfs pull`';
  const conflict = content.split('\n').findIndex((line) => line.startsWith('<<<<<<< '));
  if (conflict >= 0) return `has a merge conflict at line ${conflict + 1}`;
  return `is cut off or damaged: its ${content.split('\n').length} lines are not valid JSON`;
}

const headersFrom = (pairs: z.infer<typeof headers>): Headers =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

function recordedFrom({ _step, request, response }: z.infer<typeof harShape>['log']['entries'][number]): Recorded {
  return {
    phase: _step,
    request: {
      method: request.method,
      url: request.url,
      headers: headersFrom(request.headers),
      body: Buffer.from(request.postData?.text ?? '', request.postData?._encoding),
    },
    response: {
      status: response.status,
      headers: headersFrom(response.headers),
      body: Buffer.from(response.content.text ?? '', response.content.encoding),
    },
  };
}

export function parseCassette(content: string): Cassette {
  const json = parseJson(content);
  if (json === undefined) throw new UnreadableCassette(whyNotJson(content));
  const format = jsonAt(json, 'log', '_tfvcr', 'format');
  if (typeof format !== 'number') throw new UnreadableCassette('was not recorded by tfvcr: it names no format version');
  if (format > FORMAT_VERSION) {
    throw new UnreadableCassette(
      `has format version ${format}, which is newer than this tfvcr reads (${FORMAT_VERSION}): upgrade tfvcr`,
    );
  }
  const { data, error } = harShape.safeParse(json);
  if (!data) {
    const [issue] = error.issues;
    throw new UnreadableCassette(`is damaged at ${issue?.path.join('.')}: ${issue?.message}`);
  }

  const entries = data.log.entries.map(recordedFrom);
  const isOutOfOrder = entries.some(({ phase }, index) => rankOf(phase) < rankOf(entries[index - 1]?.phase ?? 0));
  if (isOutOfOrder) throw new UnreadableCassette('is damaged: its steps are out of order');
  return { facts: data.log._tfvcr, entries };
}
