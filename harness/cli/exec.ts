// `tfvcr exec`: records or replays any command that runs Terraform.
import { type Command, InvalidArgumentError } from 'commander';
import { TestFailure } from '../model/errors.ts';
import { addRecorderFlags, type RecorderFlags, settingsFromFlags } from './run-flags.ts';

interface ExecFlags extends RecorderFlags {
  cassette: { service: string; name: string };
}

function parseCassetteName(text: string): ExecFlags['cassette'] {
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
    .passThroughOptions();
  addRecorderFlags(command).action(exec);
}

async function exec(command: string[], flags: ExecFlags): Promise<void> {
  const [{ execCommand }, settings] = await Promise.all([import('../commands/exec/exec.ts'), settingsFromFlags(flags)]);
  const say = (line: string): void => console.error(`tfvcr: ${line}`);
  const { exitCode, failure } = await execCommand({ command, id: flags.cassette, settings, say }).catch(
    (error: unknown) => {
      if (error instanceof TestFailure) return { exitCode: undefined, failure: error.failure };
      throw error;
    },
  );
  if (failure) say(`${failure.kind}: ${failure.message}`);
  process.exitCode = exitCode || (failure ? 1 : 0);
}
