// `tfvcr run`: replays, records or runs tests live.
import { UsageError } from '../model/errors.ts';
import { NO_FINDINGS } from '../model/findings.ts';
import type { TestCase } from '../model/test.ts';
import { describeConcern } from '../render/concerns.ts';
import { renderReport } from '../render/markdown/report.ts';
import { runTests } from '../runner/schedule.ts';
import type { RunSettings } from '../runner/settings.ts';
import type { FindingKind } from '../verdict/fail-on.ts';
import { type Verdict, verdict } from '../verdict/verdict.ts';
import { withDebugged } from './attach.ts';
import type { Caller } from './caller.ts';
import { rememberFailed, selectLastFailed } from './last-run.ts';
import { removeOutputs, writeOutput } from './output-file.ts';
import { createReporter, type ResultOptions, writePage, writeResultFiles } from './result-output.ts';
import { selectionOf, selectTests, takeShard, warnOfNeedlessAllowances } from './select-tests.ts';
import { type RunOptions, settingsOf } from './settings.ts';

export interface RunCommandOptions extends RunOptions, ResultOptions {
  failOn: FindingKind[];
  markdown?: string;
  lastFailed?: boolean;
  watch?: boolean;
  attach?: boolean;
}

export async function run(files: string[], options: RunCommandOptions, caller: Caller): Promise<Verdict> {
  removeOutputs(options.json, options.junit, options.markdown, options.html);
  const settings = await settingsOf(options, caller);
  if (options.onlyFailing && settings.mode !== 'record')
    throw new UsageError('--only-failing goes with --mode record.');
  if (options.upstream && settings.mode === 'replay')
    console.error('A replay has no upstream, so --upstream is not used.');
  if (caller.env.TF_REATTACH_PROVIDERS && !options.attach)
    console.error('TF_REATTACH_PROVIDERS is used only with --attach.');

  const select = options.lastFailed ? selectLastFailed : selectTests;
  const selected = (): Promise<TestCase[]> => select(files, options.grep, settings.root);
  if (!options.watch) return runSelected(await selected(), settings, files, options, caller);

  const { runOnChanges } = await import('./watch.ts');
  return runOnChanges(files, settings, caller, async (narrow) => {
    // The config, and a provider's binary, are read anew.
    const fresh = await settingsOf(options, caller);
    const all = await selected();
    const tests = narrow?.(all, fresh) ?? all;
    return tests.length > 0 ? runSelected(tests, fresh, files, options, caller) : undefined;
  });
}

async function runSelected(
  selected: TestCase[],
  given: RunSettings,
  files: string[],
  options: RunCommandOptions,
  caller: Caller,
): Promise<Verdict> {
  await warnOfNeedlessAllowances(selected, given.allow);
  const [tests, settings] = await takeShard(selected, options.attach ? withDebugged(given) : given);

  const reporter = await createReporter(options.reporter, process.stdout, caller.env, settings.isVerbose);
  const results = await caller.withInterrupts((interruption) => runTests(tests, settings, reporter, interruption));
  rememberFailed(results, settings.root);
  results.selection = selectionOf(files, options.grep);
  const outcome = verdict(results, NO_FINDINGS, options.failOn);

  writeResultFiles(options, results);
  await writePage(options.html, { verdict: outcome, results });
  if (options.markdown) {
    writeOutput('--markdown', options.markdown, renderReport({ verdict: outcome, results }));
    console.error(`The report is in ${options.markdown}`);
  }
  // The reporter has shown each failure. Any other cause of the exit code needs a word.
  if (results.tests.every(({ failure }) => failure === undefined)) {
    for (const concern of outcome.blocking)
      console.error(`tfvcr: this run fails: ${describeConcern(concern, String)}.`);
  }
  return outcome;
}
