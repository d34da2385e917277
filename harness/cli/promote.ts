// The flags of `tfvcr promote`.
import type { Command } from 'commander';
import type { PromoteOptions } from '../commands/promote.ts';
import { currentCaller } from './caller.ts';

export function registerPromote(program: Command): void {
  program
    .command('promote')
    .description("make the recordings of a merged pull request main's, in a bucket")
    .option('--pr <number>', 'the pull request (default: VCR_PR, or the one that GitHub Actions says is merged)')
    .option('--cassettes <url>', 'the bucket and prefix (default: VCR_PATH)')
    .option('--replace-newer', "also where main's cassette has changed since the pull request's was recorded")
    .option('--replace-cloud-cassettes', "also where main's cassette is from the cloud, and the pull request's is not")
    .action(async (flags: PromoteOptions) => {
      const { promote } = await import('../commands/promote.ts');
      const isComplete = await promote(flags, currentCaller());
      if (!isComplete) process.exitCode = 1;
    });
}
