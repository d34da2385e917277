import t from 'tap';
import { replayAndRecord } from '../../../dist/commands/presubmit/replay-and-record.js';
import { failed, passed, skipped } from '../../support/results.js';

/** What each test gives at each attempt, in their order. */
const OUTCOMES = {
  Fine: ['passed'],
  Broken: ['check'],
  New: ['missing-cassette', 'passed', 'passed'],
  Removed: ['unplayed', 'passed', 'passed'],
  Quota: ['mismatch', 'terraform'],
  Flaky: ['mismatch', 'passed', 'crash'],
  Unrecordable: ['mismatch', 'skipped'],
};
const TESTS = Object.keys(OUTCOMES).map((name) => ({ service: 'container', name }));

function scriptedRunner() {
  const left = structuredClone(OUTCOMES);
  const calls = [];
  const resultOf = ({ name }) => {
    const outcome = left[name].shift();
    return { passed, skipped }[outcome]?.(name) ?? failed(name, outcome, '');
  };
  const step = (mode) => async (tests) => {
    calls.push(`${mode} ${tests.map(({ name }) => name).join(' ')}`);
    return tests.map(resultOf);
  };
  return { calls, replay: step('replay'), record: step('record'), mayRecord: () => true };
}
const outcomesOf = (results) => results.map(({ status, failure }) => failure?.kind ?? status).join(' ');

t.test('only missing and stale cassettes are recorded, and the last attempt counts', async (t) => {
  const runner = scriptedRunner();
  const results = await replayAndRecord(TESTS, runner);
  t.same(runner.calls.slice(1), ['record New Removed Quota Flaky Unrecordable', 'replay New Removed Flaky']);
  t.equal(outcomesOf(results), 'passed check passed passed terraform crash mismatch');
  t.equal(outcomesOf(Object.values(results[5].attempts)), 'mismatch passed');
});

t.test('without an upstream, the replay is all', async (t) => {
  const { calls, replay } = scriptedRunner();
  const results = await replayAndRecord(TESTS, { replay, mayRecord: () => false });
  t.equal(calls.length, 1);
  t.equal(outcomesOf(results), 'passed check missing-cassette unplayed mismatch mismatch mismatch');
});
