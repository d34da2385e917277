// The fewest commands that record a run's missing and stale cassettes: one for all tests that need the same flags.

import { posix } from 'node:path';
import type { RunResult, TestResult } from '../model/result.ts';
import { groupBy } from '../text/list.ts';
import { escapeRegExp } from '../text/regexp.ts';
import { shellCommand } from '../text/shell.ts';

type Selection = RunResult['selection'];

/** A Go package with more files than this to record is named by a pattern. */
const MOST_FILES_OF_PACKAGE = 3;

/** `waiting` are the tests to record, and `all` those of the whole run. */
export function recordCommands(waiting: TestResult[], all: TestResult[], selection: Selection): string[] {
  // Results of an older tfvcr have no `recordFlags`, so each such test keeps a command of its own.
  const groups = groupBy(waiting, (test) => JSON.stringify(test.recordFlags ?? [test.recordCommand]));
  return [...groups.values()].flatMap((group) =>
    group.length > 1 && group[0]?.recordFlags ? sharedCommand(group, all, selection) : (group[0]?.recordCommand ?? []),
  );
}

/** `--only-failing` leaves alone the tests of the same files whose cassettes still replay. */
function sharedCommand(group: TestResult[], all: TestResult[], selection: Selection): string {
  const flags = group[0]?.recordFlags ?? [];
  // With --allow the files' other manual-only tests would be recorded too, and those are the costly ones.
  const pattern = flags.includes('--allow') ? `^${anyOf(group)}$` : shortestPattern(group, all, selection?.grep);
  const rest = shellCommand([...(pattern ? ['--grep', pattern] : []), ...flags, '--only-failing']);
  return ['tfvcr run', ...fileArguments(group, selection), rest].join(' ');
}

const anyOf = (tests: TestResult[]): string => `(?:${tests.map(({ name }) => escapeRegExp(name)).join('|')})`;

const folderOf = ({ file = '' }: TestResult): string => posix.dirname(file);

/** Names either the group, or the tests beside it that failed and that this command is not for. */
function shortestPattern(group: TestResult[], all: TestResult[], grep: string | undefined): string {
  const folders = new Set(group.map(folderOf));
  const names = new Set(group.map(({ name }) => name));
  const others = all.filter((test) => test.failure && folders.has(folderOf(test)) && !names.has(test.name));
  if (others.length === 0) return grep ?? '';
  const byName = `^${anyOf(group)}$`;
  const byExclusion = `^(?!${anyOf(others)}$)${grep ? `.*(?:${grep})` : ''}`;
  return byName.length <= byExclusion.length ? byName : byExclusion;
}

/** Quoted for the shell. A run takes all of a Go package's files, unless the user named some of them. */
function fileArguments(group: TestResult[], selection: Selection): string[] {
  const tookWholePackages = !selection?.files.some((file) => file.endsWith('.go'));
  return [...groupBy(group, folderOf)].map(([folder, tests]) => {
    const files = [...new Set(tests.map(({ file = '' }) => file))].sort();
    const isPackage = tookWholePackages && files.every((file) => file.endsWith('_test.go'));
    if (isPackage && files.length > MOST_FILES_OF_PACKAGE) return `${shellCommand([folder])}/*_test.go`;
    return shellCommand(files);
  });
}
