// The flags of `tfvcr list`.
import type { Command } from 'commander';
import type { ListOptions } from '../commands/list.ts';
import { currentCaller } from './caller.ts';
import { addSelectionFlags, addTrafficFlags } from './run-flags.ts';

export function registerList(program: Command): void {
  const command = program.command('list').description('show the tests, their cassettes, and why any would be skipped');
  addTrafficFlags(addSelectionFlags(command))
    .option('--base <ref>', 'only the tests that the change since this commit affects')
    .action(async (files: string[], flags: ListOptions) => {
      const { list } = await import('../commands/list.ts');
      await list(files, flags, currentCaller());
    });
}
