// --verbose: a line for each step, command and request, in place of the display of running tests.
import type { RunListener } from '../model/result.ts';
import { idOf, type TestId } from '../model/test-id.ts';
import { describeStepTimes, printableLine } from './plain-text.ts';

export function withEveryEvent(reporter: RunListener, out: NodeJS.WriteStream): RunListener {
  function say(test: TestId, line: string): void {
    out.write(`${printableLine(`${idOf(test)}: ${line}`)}\n`);
  }
  return {
    ...reporter,
    testProgressed: say,
    testSaid: say,
    testEnded(test) {
      if (test.steps) say(test, describeStepTimes(test));
      reporter.testEnded(test);
    },
  };
}
