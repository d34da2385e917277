// Replays tests, records those whose cassette is missing or stale, and replays those again.
import { hasPassed, needsRecording, type TestResult } from '../../model/result.ts';
import { idOf, type TestId } from '../../model/test-id.ts';

export interface Runner<Test> {
  replay(tests: Test[]): Promise<TestResult[]>;
  record(tests: Test[]): Promise<TestResult[]>;
  /** False where there is no upstream that may renew the cassette of this replay. */
  mayRecord(replay: TestResult): boolean;
  /** Whether the test has to run in another way than its cassette allows. */
  wantsOtherWay?(replay: TestResult): boolean;
}

/** Each attempt removes the folder of the one before it. */
const withoutFolder = ({ folder: _, ...result }: TestResult): TestResult => result;

/** The last result of each test, with its earlier attempts. */
export async function replayAndRecord<Test extends TestId>(tests: Test[], runner: Runner<Test>): Promise<TestResult[]> {
  const runAgain = async (results: TestResult[], run: Runner<Test>['record']): Promise<Map<string, TestResult>> => {
    const ids = new Set(results.map(idOf));
    const again = ids.size > 0 ? await run(tests.filter((test) => ids.has(idOf(test)))) : [];
    return new Map(again.map((result) => [idOf(result), result]));
  };
  const replays = tests.length > 0 ? await runner.replay(tests) : [];
  const stale = replays.filter((it) => (needsRecording(it) || runner.wantsOtherWay?.(it)) && runner.mayRecord(it));
  const recordings = await runAgain(stale, runner.record);
  const secondReplays = await runAgain([...recordings.values()].filter(hasPassed), runner.replay);

  return replays.map((replay) => {
    const recording = recordings.get(idOf(replay));
    if (!recording) return replay;
    const last = secondReplays.get(idOf(replay)) ?? (hasPassed(recording) ? replay : recording);
    // A skip must not take the place of a failure.
    const shown = last.status === 'skipped' ? withoutFolder(replay) : last;
    return { ...shown, attempts: { replay: withoutFolder(replay), recording: withoutFolder(recording) } };
  });
}
