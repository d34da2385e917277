// The hidden first line of a report: it marks tfvcr's comment, and says which commit was judged and how.
import { jsonAt, parseJson, stringAt } from '../text/json.ts';

const STATES = ['success', 'failure', 'pending'] as const;

export interface Stamp {
  commit?: string;
  /** The state of the commit status. A report on one shard of several is `pending`. */
  state?: (typeof STATES)[number];
  /** The verdict in a few words. */
  summary?: string;
}

/** GitHub's limit for the description of a commit status. */
const LONGEST_SUMMARY = 140;
const STAMP = /^<!-- tfvcr (\{.*\}) -->[ \t]*(?:\r?\n|$)/;

export const stamped = (markdown: string, stamp: Stamp): string =>
  `<!-- tfvcr ${JSON.stringify(stamp).replaceAll('>', '\\u003e')} -->\n${markdown}`;

/** A report may come from a fork, so nothing in its stamp is taken on trust. */
export function readStamp(report: string): { stamp?: Stamp; markdown: string } {
  const [line, json] = STAMP.exec(report) ?? [];
  if (line === undefined || json === undefined) return { markdown: report };
  const fields = parseJson(json);
  const stamp = {
    commit: stringAt(fields, 'commit')?.match(/^[0-9a-f]{7,64}$/)?.[0],
    state: STATES.find((state) => state === jsonAt(fields, 'state')),
    summary: stringAt(fields, 'summary')?.slice(0, LONGEST_SUMMARY),
  };
  return { stamp, markdown: report.slice(line.length) };
}
