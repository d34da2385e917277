import { join } from 'node:path';
import t from 'tap';
import { mergeResultFiles } from '../../../dist/commands/presubmit/merge.js';
import { digestOfTests } from '../../../dist/model/test-id.js';
import { renderReport } from '../../../dist/render/markdown/report.js';
import { verdict } from '../../../dist/verdict/verdict.js';
import { makeFolder } from '../../support/cli.js';
import { DISK_CHANGE, failed, passed, skipped } from '../../support/results.js';

const attempts = { replay: failed('D', 'mismatch', 'No match.'), recording: passed('D', { changes: [DISK_CHANGE] }) };
const [D, A, C, B] = [passed('D', { attempts }), passed('A'), skipped('C', 'Gpu.'), failed('B', 'check', 'Wrong.')];
const WHOLE = {
  version: 1,
  mode: 'replay',
  scope: { commit: 'abc1234', services: ['container'] },
  tests: [D, A, C, B],
};
const digest = digestOfTests(WHOLE.tests);
const shard = (index, tests, more = {}) => ({ ...WHOLE, shard: { index, count: 3, digest, ...more }, tests });
const [ONE, TWO, THREE] = [shard(1, [B, D]), shard(2, [C, A]), shard(3, [])];

function merge(t, ...parts) {
  const files = parts.map((part, at) => [`${at}.json`, typeof part === 'string' ? part : JSON.stringify(part)]);
  const folder = makeFolder(t, Object.fromEntries(files));
  return mergeResultFiles(files.map(([name]) => join(folder, name)));
}

t.test('shards in any order give the report of one machine', async (t) => {
  const saved = `\ufeff${JSON.stringify(ONE, null, 2).replaceAll('\n', '\r\n')}`;
  const reportOn = (results) => renderReport({ verdict: verdict(results), results });
  t.same(reportOn(merge(t, THREE, TWO, saved)), reportOn(WHOLE));
});

t.test('results without a recordCommand get one from their command', async (t) => {
  const missing = failed('B', 'missing-cassette', '', { command: 'tfvcr run --mode record --upstream emulator' });
  const { tests } = merge(t, { ...WHOLE, tests: [failed('A', 'mismatch', '', { command: 'tfvcr run' }), missing] });
  t.same(
    tests.map(({ recordCommand }) => recordCommand),
    ['tfvcr run --mode record', missing.command],
  );
});

t.test('runs of different tests are joined', async (t) => {
  t.same(merge(t, { ...WHOLE, tests: [B] }, { ...WHOLE, tests: [A] }).tests, [A, B]);
});

t.test('results that do not add up are refused', async (t) => {
  for (const [parts, message] of [
    [[ONE, TWO], 'shard 3/3 is missing'],
    [[TWO], '2 shards are missing, among them 1/3, 3/3'],
    [[ONE, TWO, THREE, THREE], /shard 3\/3 is given twice, in .*2.json and in .*3.json/],
    [[ONE, TWO, shard(3, [], { count: 4 })], 'different splits'],
    [[ONE, TWO, THREE, WHOLE], 'different splits'],
    [[ONE, TWO, shard(3, [], { digest: 'other' })], 'different sets of tests'],
    [[ONE, TWO, { ...THREE, mode: 'live' }], 'different modes'],
    [[ONE, TWO, { ...THREE, scope: { ...WHOLE.scope, commit: 'def5678' } }], 'different commits'],
    [[ONE, TWO, shard(3, [A])], 'container/A is given twice'],
    [[ONE, shard(2, [C]), THREE], 'leave out tests'],
    [[WHOLE, WHOLE], 'given twice'],
  ]) {
    t.throws(() => merge(t, ...parts), { name: 'UsageError', message });
  }
});

t.test('a file that holds no results is refused, with the place', async (t) => {
  for (const [part, message] of [
    ['', 'not JSON'],
    [JSON.stringify(WHOLE).slice(0, 90), 'cut off'],
    [{ ...WHOLE, version: 2 }, 'a newer tfvcr'],
    [{ version: 1, missingTests: [] }, /0.json: these are not the results of a run \(mode/],
    [{ ...WHOLE, tests: [A, { ...B, status: 'ok' }] }, 'tests.1.status'],
    [{ ...WHOLE, tests: [{ ...B, status: 'passed' }] }, 'has a failure'],
    [shard(4, []), 'past the count'],
  ]) {
    t.throws(() => merge(t, part), { name: 'UsageError', message });
  }
  t.throws(() => mergeResultFiles(['absent.json']), { name: 'UsageError', message: /absent.json.*no such file/ });
});
