// Reads the cluster and node pool calls of a Config Connector `_http.log`. Its entries look like this:
//
//   POST https://container.googleapis.com/v1beta1/projects/${projectId}/locations/us-central1-a/clusters
//   Content-Type: application/json
//
//   { "cluster": { "name": "sample-${uniqueId}" } }
//
//   200 OK
//   Content-Type: application/json
//
//   { "name": "${operationID}" }
//
//   ---
import { UsageError } from '../../harness/model/errors.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../harness/text/json.ts';

export interface RecordedCall {
  /** Where the entry starts in its log, counted from 1. */
  line: number;
  method: string;
  url: string;
  requestBody?: JsonObject;
  status: number;
  responseBody?: JsonObject;
}

interface Line {
  number: number;
  text: string;
}

const ENTRY_SEPARATOR = '---';
const REQUEST_LINE = /^([A-Z]+) (\S+)$/;
const STATUS_LINE = /^([1-5]\d\d)(?: |$)/;

/** Operations and instance groups have names that GKE chose, so the calls about them cannot be sent again. */
const CLUSTER_OR_POOL_URL = /^https:\/\/container\.googleapis\.com\/[^?]*\/clusters\b/;

/** Config Connector wrote placeholders over the values that differ between its runs. Any valid value will do. */
const PLACEHOLDERS: Record<string, string> = {
  projectId: 'fidelity-project',
  projectNumber: '123456789012',
  uniqueId: 'abc123',
};

/** The version that Config Connector's mock gives a cluster, and the name that it gives every instance group. */
const MARKS_OF_THE_MOCK = ['1.30.5-gke.1014001', 'gke-containercluster-abcdef'];

export const isFromMock = (log: string): boolean => MARKS_OF_THE_MOCK.some((mark) => log.includes(mark));

/** `file` is only for messages. */
export function parseHttpLog(log: string, file: string): RecordedCall[] {
  const filledIn = log.replaceAll(/\$\{(\w+)\}/g, (placeholder, name: string) => PLACEHOLDERS[name] ?? placeholder);
  return splitEntries(filledIn).flatMap((entry) => parseEntry(entry, file) ?? []);
}

function splitEntries(log: string): Line[][] {
  let entry: Line[] = [];
  const entries = [entry];
  for (const [index, text] of log.split('\n').entries()) {
    if (text === ENTRY_SEPARATOR) {
      entry = [];
      entries.push(entry);
    } else if (entry.length > 0 || text.trim() !== '') {
      entry.push({ number: index + 1, text });
    }
  }
  return entries;
}

const badLog = (file: string, line: Line, problem: string): UsageError =>
  new UsageError(`${file}:${line.number}: ${problem}`);

/** Undefined for an entry that is empty, or is about something other than a cluster or node pool. */
function parseEntry(entry: Line[], file: string): RecordedCall | undefined {
  const [firstLine] = entry;
  if (!firstLine) return undefined;
  const [, method, url] = REQUEST_LINE.exec(firstLine.text) ?? [];
  if (!method || !url) throw badLog(file, firstLine, 'expected a request such as "GET https://…".');
  if (!CLUSTER_OR_POOL_URL.test(url)) return undefined;

  const statusLine = entry.find(({ text }) => STATUS_LINE.test(text));
  if (!statusLine) throw badLog(file, firstLine, 'this request has no answer: expected a line such as "200 OK".');
  const responseStart = entry.indexOf(statusLine);
  const call = {
    line: firstLine.number,
    method,
    url,
    requestBody: parseBody(entry.slice(0, responseStart), file),
    status: Number.parseInt(statusLine.text, 10),
    responseBody: parseBody(entry.slice(responseStart), file),
  };
  if (method === 'GET' && !call.responseBody) throw badLog(file, statusLine, 'the answer to this read has no body.');
  return call;
}

/** The body of a request or an answer is what follows its first empty line. */
function parseBody(message: Line[], file: string): JsonObject | undefined {
  const headersEnd = message.findIndex(({ text }) => text === '');
  const lines = headersEnd < 0 ? [] : message.slice(headersEnd).filter(({ text }) => text !== '');
  const [firstLine] = lines;
  if (!firstLine) return undefined;
  const body = parseJson(lines.map(({ text }) => text).join('\n'));
  if (!isJsonObject(body)) throw badLog(file, firstLine, 'the body that starts here is not a JSON object.');
  return body;
}
