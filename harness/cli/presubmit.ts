// The flags of `tfvcr presubmit`.
import type { Command } from 'commander';
import type { PresubmitOptions } from '../commands/presubmit/presubmit.ts';
import { currentCaller } from './caller.ts';
import { addReviewFlags, append } from './review-flags.ts';
import { addResultFlags, addRunFlags } from './run-flags.ts';
import { exitBy } from './verdict.ts';

export function registerPresubmit(program: Command): void {
  const command = program
    .command('presubmit')
    .description('review a change, replay the tests that it affects, record what is stale, and write one report');
  addResultFlags(addReviewFlags(addRunFlags(command)))
    .option('--output <file>', 'write the Markdown report here, and not to stdout')
    .option(
      '--mention <login>',
      'notify a user or a team; repeatable (in GitHub Actions: author and reviewers)',
      append,
    )
    .option('--log-url <url>', "the link to the log (in GitHub Actions: the workflow's run)")
    .addHelpText(
      'after',
      "\nWith --base in a provider's checkout it builds the base and the work tree, unless you name the provider.\nIt records only where --upstream is given. With --results it merges, and runs no test.",
    )
    .action(async (files: string[], flags: PresubmitOptions) => {
      const { presubmit } = await import('../commands/presubmit/presubmit.ts');
      exitBy(await presubmit(files, flags, currentCaller()));
    });
}
