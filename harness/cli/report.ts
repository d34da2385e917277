// The flags of `tfvcr report`.
import type { Command } from 'commander';
import type { ReportOptions } from '../commands/report.ts';
import { currentCaller } from './caller.ts';
import { addReviewFlags } from './review-flags.ts';
import { pullRequestOption } from './run-flags.ts';
import { exitBy } from './verdict.ts';

export function registerReport(program: Command): void {
  const command = program
    .command('report')
    .description('find the missing tests, missing docs and breaking changes of a change to a provider or a module');
  addReviewFlags(command)
    .option(
      '--terraform <version|path>',
      'the terraform or tofu that asks a provider for its schema, and runs the upgrade test',
    )
    .addOption(pullRequestOption())
    .option('--json <file>', 'also write the findings as JSON')
    .option('--html <file>', 'also write the report as one offline page')
    .action(async (flags: ReportOptions) => {
      const { report } = await import('../commands/report.ts');
      exitBy(await report(flags, currentCaller()));
    });
}
