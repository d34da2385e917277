// `tfvcr init`, which has no flags.
import type { Command } from 'commander';

export function registerInit(program: Command): void {
  program
    .command('init')
    .description('start a project with a config, a suite and its cassette')
    .action(async () => {
      const { init } = await import('../commands/init.ts');
      init();
    });
}
