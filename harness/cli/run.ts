// `tfvcr run`: replays, records or runs tests live.
import type { Command } from 'commander';
import { UsageError } from '../model/errors.ts';
import { removeOutputs, writeOutput } from './output-file.ts';
import { addResultFlags, createReporter, type ResultFlags, writeResultFiles } from './result-flags.ts';
import { addRunFlags, type RunFlags, settingsFromFlags } from './run-flags.ts';

type Flags = RunFlags & ResultFlags & { markdown?: string };

export function registerRun(program: Command): void {
  const command = program
    .command('run')
    .description('replay tests from their cassettes, record them, or run them live');
  addResultFlags(addRunFlags(command))
    .option('--only-failing', 'record only the tests whose cassette is missing or no longer replays')
    .option('--markdown <file>', 'also write the results as a Markdown report')
    .action(run);
}

async function run(files: string[], flags: Flags): Promise<void> {
  removeOutputs(flags.json, flags.junit, flags.markdown);
  const [{ selectTests, takeShard }, { withInterrupts }, { runTests }, reporter, given] = await Promise.all([
    import('./select-tests.ts'),
    import('./interrupts.ts'),
    import('../runner/run-tests.ts'),
    createReporter(flags.reporter),
    settingsFromFlags(flags),
  ]);
  if (flags.onlyFailing && given.mode !== 'record') throw new UsageError('--only-failing goes with --mode record.');
  if (flags.upstream && given.mode === 'replay') console.error('A replay has no upstream, so --upstream is not used.');
  const [tests, settings] = takeShard(await selectTests(files, flags.grep, given.root), given);
  const result = await withInterrupts((interruption) => runTests(tests, settings, reporter, interruption));
  await writeResultFiles(flags, result);
  if (flags.markdown) {
    const { renderReport } = await import('../render/markdown/report.ts');
    writeOutput('--markdown', flags.markdown, renderReport({ results: result }).markdown);
    console.error(`The report is in ${flags.markdown}`);
  }
  if (result.tests.some(({ status }) => status === 'failed')) process.exitCode = 1;
}
