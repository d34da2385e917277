// The flags of `tfvcr run`.
import type { Command } from 'commander';
import type { RunCommandOptions } from '../commands/run.ts';
import { currentCaller } from './caller.ts';
import { addResultFlags, addRunFlags, resumeOption } from './run-flags.ts';
import { exitBy, failOnOption } from './verdict.ts';

export function registerRun(program: Command): void {
  const command = program
    .command('run')
    .description('replay tests from their cassettes, record them, or run them live');
  addResultFlags(addRunFlags(command))
    .option('--only-failing', 'record only the tests whose cassette is missing or no longer replays')
    .addOption(resumeOption())
    .option('--last-failed', 'only the tests that failed in the last run')
    .option('--bail', 'start no more tests once one has failed')
    .option('--watch', "run again when a test, a module, a cassette or a provider's binary changes")
    .option('--attach', 'use a provider that you have started with -debug, as under a debugger')
    .option('--markdown <file>', 'also write the results as a Markdown report')
    .addOption(failOnOption(['partial'], []))
    .action(async (files: string[], flags: RunCommandOptions) => {
      const { run } = await import('../commands/run.ts');
      exitBy(await run(files, flags, currentCaller()));
    });
}
