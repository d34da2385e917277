// The flags of `tfvcr exec`.
import { type Command, InvalidArgumentError } from 'commander';
import type { ExecOptions } from '../commands/exec/exec.ts';
import { currentCaller } from './caller.ts';
import { addResultFileFlags, addTrafficFlags, resumeOption, timeoutOption } from './run-flags.ts';

function parseCassetteName(text: string): ExecOptions['cassette'] {
  const [, service = 'exec', name] = /^(?:(\w[^/\\]*)\/)?(\w[^/\\]*?)(?:\.har)?$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write NAME or SERVICE/NAME.');
  return { service, name };
}

export function registerExec(program: Command): void {
  const command = program
    .command('exec')
    .description('record or replay a command that runs Terraform, such as `terraform test`')
    .usage('--cassette <name> [options] -- <command...>')
    .argument('<command...>')
    .requiredOption('--cassette <name>', 'the cassette, cassettes/exec/NAME.har', parseCassetteName)
    .addOption(resumeOption())
    .addOption(timeoutOption('each run of the command'))
    .passThroughOptions();
  addResultFileFlags(addTrafficFlags(command)).action(async (words: string[], flags: ExecOptions) => {
    const { exec } = await import('../commands/exec/exec.ts');
    const { exitCode, hasFailed } = await exec(words, flags, currentCaller());
    process.exitCode = exitCode || (hasFailed ? 1 : 0);
  });
}
