// Finds and reads the `_http.log` files of Config Connector. An entry looks like this:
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
import { readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { UsageError } from '../../harness/model/errors.ts';

export interface Line {
  /** Counted from 1. */
  number: number;
  text: string;
}

export interface LogEntry {
  firstLine: Line;
  method: string;
  url: string;
  requestBody: Line[];
  /** Absent where the request got no answer. */
  statusLine?: Line;
  responseBody: Line[];
}

const ENTRY_SEPARATOR = '---';
const REQUEST_LINE = /^([A-Z]+) (\S+)$/;
const STATUS_LINE = /^([1-5]\d\d)(?: |$)/;

export const badLog = (file: string, line: Line, problem: string): UsageError =>
  new UsageError(`${file}:${line.number}: ${problem}`);

export const textOf = (lines: readonly Line[]): string => lines.map(({ text }) => text).join('\n');

function logsAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path} does not exist.`);
  if (!stats.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  const logs = names.filter((name) => basename(name) === '_http.log').map((name) => join(path, name));
  if (logs.length === 0) throw new UsageError(`${path} holds no _http.log.`);
  return logs.toSorted();
}

/** A log that two of the paths lead to counts once. */
export function findLogs(paths: string[]): string[] {
  const byAbsolutePath = new Map(paths.flatMap(logsAt).map((file) => [resolve(file), file]));
  return [...byAbsolutePath.values()];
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

/** The body of a request or an answer is what follows its first empty line. */
function bodyOf(message: Line[]): Line[] {
  const headersEnd = message.findIndex(({ text }) => text === '');
  return headersEnd < 0 ? [] : message.slice(headersEnd).filter(({ text }) => text !== '');
}

/** `file` is only for messages. */
export function entriesIn(log: string, file: string): LogEntry[] {
  return splitEntries(log).flatMap((lines) => {
    const [firstLine] = lines;
    if (!firstLine) return [];
    const [, method, url] = REQUEST_LINE.exec(firstLine.text) ?? [];
    if (!method || !url) throw badLog(file, firstLine, 'expected a request such as "GET https://…".');
    const statusLine = lines.find(({ text }) => STATUS_LINE.test(text));
    const responseStart = statusLine ? lines.indexOf(statusLine) : lines.length;
    const requestBody = bodyOf(lines.slice(0, responseStart));
    return { firstLine, method, url, requestBody, statusLine, responseBody: bodyOf(lines.slice(responseStart)) };
  });
}
