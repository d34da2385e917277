// Feeds Config Connector's `_http.log` files through the project guard, and says whom each refusal protects.
// Usage: jiti scripts/guard-logs.ts PATH…
import { relative } from 'node:path';
import { google } from '../harness/clouds/google/google.ts';
import { type Exchange, errorResponse, type Handler, jsonResponse } from '../harness/model/exchange.ts';
import { ProjectGuard } from '../harness/session/guard.ts';
import { readText } from '../harness/text/file.ts';
import { entriesIn, findLogs, textOf } from './http-log/read.ts';

const PROJECT = 'guarded-project';
const NUMBER = '123456789012';

/** Config Connector wrote placeholders over the values that differ between its runs. */
function exchangesIn(file: string): Exchange[] {
  const values: Record<string, string> = { projectId: PROJECT, projectNumber: NUMBER };
  const log = readText(file).replace(/(?:\$|%24)(?:\{|%7B)(\w+)(?:\}|%7D)/g, (_, name: string) => values[name] ?? name);
  const entries = entriesIn(log, file).filter(({ url, statusLine }) => url.startsWith('https:') && statusLine);
  return entries.map(({ method, url, requestBody, statusLine, responseBody }) => ({
    request: { method, url, headers: {}, body: Buffer.from(textOf(requestBody)) },
    response: {
      status: Number.parseInt(statusLine?.text ?? '', 10),
      headers: {},
      body: Buffer.from(textOf(responseBody)),
    },
  }));
}

/** Answers the guard's own reads: the project's number, and whatever the log has an answer for. */
const cloudOf =
  (exchanges: readonly Exchange[]): Handler =>
  async ({ url }) => {
    if (url.endsWith(`/projects/${PROJECT}`)) return jsonResponse(200, { projectId: PROJECT, projectNumber: NUMBER });
    const logged = exchanges.find(
      ({ request, response }) =>
        request.method === 'GET' && request.url.split('?')[0] === url && response.status === 200,
    );
    return logged?.response ?? errorResponse(403, 'The log does not say.');
  };

async function firstRefusalIn(exchanges: readonly Exchange[]): Promise<string | undefined> {
  const guard = new ProjectGuard({ allowedProjects: [PROJECT] }, [google], cloudOf(exchanges));
  for (const exchange of exchanges) {
    const objection = await guard.objectionTo(exchange.request);
    if (objection) return objection;
    guard.observe(exchange);
  }
  return undefined;
}

function kindOf(refusal: string): string {
  const owner = /(\S+), which is not in allowedProjects$/.exec(refusal)?.[1];
  if (owner === undefined) return 'of unknown owner';
  return owner.includes('/') ? `in ${owner.split('/')[0]}` : 'in another project';
}

const logs = findLogs(process.argv.slice(2)).map((file) => ({ file, exchanges: exchangesIn(file) }));
const withTraffic = logs.filter(({ exchanges }) => exchanges.length > 0);
const counts = new Map<string, number>();
for (const { file, exchanges } of withTraffic) {
  const refusal = await firstRefusalIn(exchanges);
  if (refusal === undefined) continue;
  console.error(`${relative('.', file)}\n  ${refusal}`);
  counts.set(kindOf(refusal), (counts.get(kindOf(refusal)) ?? 0) + 1);
}
console.log(`Of ${withTraffic.length} logs with HTTP traffic, these many first meet a refusal for a write`);
for (const [kind, count] of [...counts].sort()) console.log(`  ${kind}: ${count}`);
