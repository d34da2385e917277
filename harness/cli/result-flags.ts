// The flags that say where the results of tests go, which `run` and `presubmit` share.
import { type Command, Option } from 'commander';
import type { RunListener, RunResult } from '../model/result.ts';
import { writeOutput } from './output-file.ts';

export interface ResultFlags {
  reporter: 'pretty' | 'tap';
  json?: string;
  junit?: string;
}

export const addResultFlags = (command: Command): Command =>
  command
    .addOption(new Option('--reporter <name>', 'what stdout gets').choices(['pretty', 'tap']).default('pretty'))
    .option('--json <file>', 'also write the results as JSON')
    .option('--junit <file>', 'also write the results as JUnit XML');

export async function createReporter(
  name: ResultFlags['reporter'],
  out: NodeJS.WriteStream = process.stdout,
): Promise<RunListener> {
  if (name === 'tap') return (await import('../render/tap.ts')).createTapReporter(out);
  return (await import('../render/terminal.ts')).createTerminalReporter(out, process.stderr, process.env);
}

export async function writeResultFiles({ json, junit }: ResultFlags, result: RunResult): Promise<void> {
  if (json) writeOutput('--json', json, `${JSON.stringify(result, null, 2)}\n`);
  if (junit) writeOutput('--junit', junit, (await import('../render/junit.ts')).renderJunit(result));
}
