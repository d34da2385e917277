// Reads the calls of a Config Connector `_http.log`: by default those about clusters and node pools.
import { isJsonObject, type JsonObject, parseJson } from '../../harness/text/json.ts';
import { badLog, entriesIn, type Line, type LogEntry, textOf } from '../http-log/read.ts';

export interface RecordedCall {
  /** Where the entry starts in its log, counted from 1. */
  line: number;
  method: string;
  url: string;
  requestBody?: JsonObject;
  status: number;
  responseBody?: JsonObject;
}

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
export function parseHttpLog(log: string, file: string, wanted = CLUSTER_OR_POOL_URL): RecordedCall[] {
  const filledIn = log.replaceAll(/\$\{(\w+)\}/g, (placeholder, name: string) => PLACEHOLDERS[name] ?? placeholder);
  const entries = entriesIn(filledIn, file).filter(({ url }) => wanted.test(url));
  return entries.map((entry) => callOf(entry, file));
}

function callOf(
  { firstLine, method, url, requestBody, statusLine, responseBody }: LogEntry,
  file: string,
): RecordedCall {
  if (!statusLine) throw badLog(file, firstLine, 'this request has no answer: expected a line such as "200 OK".');
  const call = {
    line: firstLine.number,
    method,
    url,
    requestBody: parseBody(requestBody, file),
    status: Number.parseInt(statusLine.text, 10),
    responseBody: parseBody(responseBody, file),
  };
  if (method === 'GET' && !call.responseBody) throw badLog(file, statusLine, 'the answer to this read has no body.');
  return call;
}

function parseBody(lines: Line[], file: string): JsonObject | undefined {
  const [firstLine] = lines;
  if (!firstLine) return undefined;
  const body = parseJson(textOf(lines));
  if (!isJsonObject(body)) throw badLog(file, firstLine, 'the body that starts here is not a JSON object.');
  return body;
}
