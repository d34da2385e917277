// The flags of `tfvcr init`.
import { type Command, InvalidArgumentError } from 'commander';

function parseAction(text: string): string {
  if (!/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(text)) throw new InvalidArgumentError('Write OWNER/REPOSITORY@REF.');
  return text;
}

export function registerInit(program: Command): void {
  program
    .command('init')
    .description('write the config and the workflow for a module, or else start a project with a suite')
    .option('--action <name>', "tfvcr's repository and commit for the workflow, as OWNER/tfvcr@REF", parseAction)
    .action(async ({ action }: { action?: string }) => {
      const { init } = await import('../commands/init/init.ts');
      await init(process.cwd(), action);
    });
}
