// The flags of `tfvcr sweep`.
import type { Command } from 'commander';
import type { SweepCommandOptions } from '../commands/sweep/command.ts';
import { currentCaller } from './caller.ts';
import { addProgramFlags } from './run-flags.ts';
import { wholeNumber } from './whole-number.ts';

export function registerSweep(program: Command): void {
  const command = program
    .command('sweep')
    .description('list the tf-test- resources that are left in an allowed project, and delete old ones')
    .argument('[url...]', 'only the resources with these API addresses, whatever their names and ages')
    .option('--delete', 'delete those that are old enough')
    .option('--older-than <age>', 'such as 90m or 2d; 0 takes all, even those of unknown age', '3h')
    .option('--upstream <cloud|url>', 'where to look (default: cloud)')
    .option('--timeout <seconds>', 'the time limit of each deletion', wholeNumber(1, 86_400), 3600)
    .option('--json [file]', 'print JSON, or also write it to a file');
  addProgramFlags(command).action(async (urls: string[], flags: SweepCommandOptions) => {
    const { sweep } = await import('../commands/sweep/command.ts');
    const hasSucceeded = await sweep(urls, flags, currentCaller());
    if (!hasSucceeded) process.exitCode = 1;
  });
}
