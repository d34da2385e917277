// What in the results of a run blocks a change, and what a reviewer should know besides.
import { needsRecording, type RunResult, type TestResult } from '../../model/result.ts';
import { code, counted } from '../../text/markdown.ts';
import { changesOf, hasPassed, nothingRan, totalsOf } from '../totals.ts';
import type { Attention } from './attention.ts';
import type { Part } from './blocks.ts';

const skippedByAccident = ({ status, manual }: TestResult): boolean => status === 'skipped' && !manual;

const lostRealRecording = ({ attempts, cassette }: TestResult): boolean =>
  attempts?.replay.cassette?.source === 'cloud' && cassette !== undefined && cassette.source !== 'cloud';

export function attentionOfResults(results: RunResult): Attention {
  const { tests, shard } = results;
  const tally = (matches: (test: TestResult) => unknown, words: string): Part => {
    const count = tests.filter(matches).length;
    return count > 0 && `${counted(count, 'test')} ${words}`;
  };
  const unrecorded = (test: TestResult): boolean => !test.attempts && needsRecording(test);
  const blocking = [
    tally((test) => test.status === 'failed' && !unrecorded(test), 'failed'),
    tally(unrecorded, 'to record, for a cassette that is missing or no longer matches'),
    tally((test) => test.failure?.kind === 'leak', 'may have left resources running'),
    // One shard cannot tell what the others ran.
    ...(isPartOfRun(results) ? [] : whatWasNotProved(results)),
  ];
  const other = [
    isPartOfRun(results) && `This is shard ${shard?.index}/${shard?.count} alone. Merge all shards for a verdict`,
    tally((test) => test.attempts && hasPassed(test), 'recorded by this run: commit the new cassettes'),
    tally((test) => test.attempts && changesOf(test).length > 0, 'with changed requests: check that they are meant'),
    tally(lostRealRecording, 'now with a stand-in in place of a recording from the cloud'),
    tally(skippedByAccident, 'skipped though not manual-only'),
    tally((test) => test.status === 'partial', 'passed with checks left out'),
    results.scope?.goTestsLeftOut &&
      `Only the suites ran. To run the Go tests too, name both: ${code('tfvcr presubmit suites FOLDER')}`,
    ...(isPartOfRun(results) ? [] : leftToPeople(tests)),
  ];
  const lines = (parts: Part[]): string[] => parts.flatMap((part) => part || []);
  return { blocking: lines(blocking), other: lines(other) };
}

/** One line in a module, such as a GPU, can make every test of a service manual-only. */
function leftToPeople(tests: TestResult[]): string[] {
  const tried = new Set(tests.filter((test) => test.status !== 'skipped' || !test.manual).map((test) => test.service));
  const services = new Set(tests.map((test) => test.service).filter((service) => !tried.has(service)));
  return [...services].map((service) => `No test of ${code(service)} ran: all are manual-only`);
}

export const isPartOfRun = ({ shard }: RunResult): boolean => shard !== undefined && shard.count > 1;

/** The ways in which a run can fail no test and still say nothing about the change. */
function whatWasNotProved({ tests, scope }: RunResult): Part[] {
  const provesNothing = (some: TestResult[]): boolean =>
    nothingRan(totalsOf(some)) && (some.length === 0 || some.some(skippedByAccident));
  // Where the change points to no service in particular, one that cannot run here must not block every change.
  const named = scope && !scope.everything ? scope.services : undefined;
  const untested = (named ?? []).filter((service) => provesNothing(tests.filter((test) => test.service === service)));
  const provider = scope?.unbuiltProvider;
  return [
    !named && provesNothing(tests) && 'No test ran, so this run shows nothing',
    ...untested.map((service) => `No test of ${code(service)} ran: see why they were skipped`),
    provider &&
      `The provider's code changed, but the tests did not run it: build it, and pass ${code(`--provider ${provider}=PATH`)}`,
  ];
}
