// The flags of `tfvcr cassettes`.
import type { Command } from 'commander';
import type { CassettesOptions } from '../commands/cassettes/cassettes.ts';
import { currentCaller } from './caller.ts';
import { addProgramFlags, pullRequestOption } from './run-flags.ts';

export function registerCassettes(program: Command): void {
  const command = program
    .command('cassettes')
    .description('list the cassettes, and check for unreadable ones, secrets, orphans and age')
    .argument('[file...]', 'tests beside those in suites/: suites, Go test files, or folders of them')
    .option('--max-age <age>', 'also fail for a cassette that is older, such as 90d')
    .addOption(pullRequestOption())
    .option('--json [file]', 'print JSON, or also write it to a file')
    .option('--show <cassette>', 'only print this cassette, with its JSON bodies indented');
  addProgramFlags(command).action(async (files: string[], flags: CassettesOptions & { show?: string }) => {
    const { listCassettes, printCassette } = await import('../commands/cassettes/cassettes.ts');
    if (flags.show !== undefined) return printCassette(flags.show, currentCaller());
    const areSound = await listCassettes(files, flags, currentCaller());
    if (!areSound) process.exitCode = 1;
  });
}
