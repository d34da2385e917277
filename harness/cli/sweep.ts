// `tfvcr sweep`: lists, and on request deletes, what killed runs left in the cloud.
import type { Command } from 'commander';
import type { ProjectSweep, Swept } from '../commands/sweep/sweep.ts';
import { printableLine } from '../render/plain-text.ts';
import { describeAge, parseAge } from '../text/age.ts';
import { alignColumns, printListing } from './listing.ts';
import { addProgramFlags, type RecorderFlags, settingsFromFlags } from './run-flags.ts';
import { wholeNumber } from './whole-number.ts';

interface Flags extends RecorderFlags {
  delete?: boolean;
  olderThan: string;
  timeout: number;
  json?: string | true;
}

export function registerSweep(program: Command): void {
  const command = program
    .command('sweep')
    .description('list the tf-test- resources that are left in an allowed project, and delete old ones')
    .option('--delete', 'delete those that are old enough')
    .option('--older-than <age>', 'such as 90m or 2d; 0 takes all, even those of unknown age', '3h')
    .option('--upstream <cloud|url>', 'where to look (default: cloud)')
    .option('--timeout <seconds>', 'the time limit of each deletion', wholeNumber(1, 86_400), 3600)
    .option('--json [file]', 'print JSON, or also write it to a file');
  addProgramFlags(command).action(sweep);
}

async function sweep(flags: Flags): Promise<void> {
  const orders = {
    olderThanMs: parseAge(flags.olderThan, '--older-than'),
    deletes: flags.delete ?? false,
    timeoutMs: flags.timeout * 1000,
    progress: (line: string) => console.error(printableLine(line)),
  };
  const { sweepProjects } = await import('../commands/sweep/projects.ts');
  const projects = await sweepProjects(orders, await settingsFromFlags({ ...flags, mode: 'live' }));
  const lines = projects.flatMap((project) => describeSweep(project, flags));
  printListing(lines, { projects }, flags.json);
  if (projects.some(hasFailed)) process.exitCode = 1;
}

const hasFailed = ({ resources, unlisted }: ProjectSweep): boolean =>
  unlisted.length > 0 || resources.some(({ status }) => status === 'failed');

function describeSweep({ project, resources, unlisted }: ProjectSweep, { olderThan }: Flags): string[] {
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
