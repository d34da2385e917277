// `tfvcr sweep`: lists, and on request deletes, what killed runs left in the cloud.
import { printableLine } from '../../render/plain-text.ts';
import { describeAge, parseAge } from '../../text/age.ts';
import type { Caller } from '../caller.ts';
import { alignColumns, printListing } from '../listing.ts';
import { type ProgramOptions, settingsOf } from '../settings.ts';
import { sweepProjects } from './projects.ts';
import type { ProjectSweep, Swept } from './sweep.ts';

export interface SweepCommandOptions extends ProgramOptions {
  upstream?: string;
  delete?: boolean;
  olderThan: string;
  timeout: number;
  json?: string | true;
}

/** False where something could not be listed or deleted. */
export async function sweep(urls: string[], options: SweepCommandOptions, caller: Caller): Promise<boolean> {
  const choices = {
    urls,
    olderThanMs: parseAge(options.olderThan, '--older-than'),
    deletes: options.delete ?? false,
    timeoutMs: options.timeout * 1000,
    progress: (line: string) => console.error(printableLine(line)),
  };
  const projects = await sweepProjects(choices, await settingsOf({ ...options, mode: 'live' }, caller));
  const lines = projects.flatMap((project) => describeSweep(project, options.olderThan));
  printListing(lines, { projects }, options.json);
  return !projects.some(hasFailed);
}

const hasFailed = ({ resources, unlisted }: ProjectSweep): boolean =>
  unlisted.length > 0 || resources.some(({ status }) => status === 'failed');

function describeSweep({ project, resources, unlisted }: ProjectSweep, olderThan: string): string[] {
  if (resources.length + unlisted.length === 0) return [`${project}: no tf-test- resources found.`];
  const words: Record<Swept['status'], string> = {
    deleted: 'deleted',
    failed: 'could not be deleted',
    stale: 'would be deleted with --delete',
    'too-young': `kept: younger than ${olderThan}`,
    'unknown-age': 'kept: age unknown, so only --older-than 0 takes it',
  };
  const rows = resources.map(({ kind, name, location, ageMs, status, error }) => [
    kind,
    name,
    location,
    ageMs === undefined ? '?' : describeAge(ageMs),
    error ? `${words[status]}: ${error}` : words[status],
  ]);
  const deleted = resources.filter(({ status }) => status === 'deleted').length;
  const caveat = unlisted.length > 0 ? ' There may be more: the list is incomplete.' : '';
  return [
    ...alignColumns(rows),
    ...unlisted.map(({ kind, error }) => `Could not list every ${kind}: ${error}`),
    `${project}: ${resources.length} found, ${deleted} deleted, ${resources.length - deleted} left.${caveat}`,
  ];
}
