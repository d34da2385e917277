// `tfvcr run`: replays, records or runs tests live.
import { UsageError } from '../model/errors.ts';
import { NO_FINDINGS } from '../model/findings.ts';
import { describeConcern } from '../render/concerns.ts';
import { renderReport } from '../render/markdown/report.ts';
import { runTests } from '../runner/schedule.ts';
import type { FindingKind } from '../verdict/fail-on.ts';
import { type Verdict, verdict } from '../verdict/verdict.ts';
import type { Caller } from './caller.ts';
import { removeOutputs, writeOutput } from './output-file.ts';
import { createReporter, type ResultOptions, writePage, writeResultFiles } from './result-output.ts';
import { selectionOf, selectTests, takeShard, warnOfNeedlessAllowances } from './select-tests.ts';
import { type RunOptions, settingsOf } from './settings.ts';

export interface RunCommandOptions extends RunOptions, ResultOptions {
  failOn: FindingKind[];
  markdown?: string;
}

export async function run(files: string[], options: RunCommandOptions, caller: Caller): Promise<Verdict> {
  removeOutputs(options.json, options.junit, options.markdown, options.html);
  const given = await settingsOf(options, caller);
  if (options.onlyFailing && given.mode !== 'record') throw new UsageError('--only-failing goes with --mode record.');
  if (options.upstream && given.mode === 'replay')
    console.error('A replay has no upstream, so --upstream is not used.');
  const selected = await selectTests(files, options.grep, given.root);
  await warnOfNeedlessAllowances(selected, given.allow);
  const [tests, settings] = await takeShard(selected, given);

  const reporter = await createReporter(options.reporter, process.stdout, caller.env);
  const results = await caller.withInterrupts((interruption) => runTests(tests, settings, reporter, interruption));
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
