import t from 'tap';
import { skipWhenCompiled, wayOf } from '../../dist/verdict/go-way.js';

const NOTE = { file: 'a_test.go', line: 1, message: 'left out' };
const skip = (when) => ({ skip: { when, reason: when } });
const way = (test, facts, conditions) =>
  wayOf({ test, lacksProvider: false, ...facts }, { go: 'auto', mode: 'record', allow: [], ...conditions });

t.test('auto interprets only where nothing is left out', async (t) => {
  t.equal(way({}), 'interpreted');
  const forGo = [
    { omitted: [NOTE] },
    { prerequisites: [NOTE] },
    { certainFailure: NOTE },
    { isEdited: true },
    { go: { together: [{}, { omitted: [NOTE] }] } },
    skip('unreadable'),
    skip('cassette'),
  ];
  for (const test of forGo) {
    t.equal(way(test), 'compiled', JSON.stringify(test));
    t.equal(way(test, { whyNotCompiled: 'no go' }), 'interpreted');
    t.equal(way(test, {}, { go: 'interpreted' }), 'interpreted');
  }
  t.equal(way({}, { lacksProvider: true }), 'compiled');
  t.equal(way(skip('cassette'), {}, { mode: 'live' }), 'interpreted');
  t.equal(way({ ...skip('always'), omitted: [NOTE] }, {}, { allow: ['skipped'] }), 'interpreted');
});

t.test('a replay takes the way of its cassette, unless the interpreter can no longer read the test', async (t) => {
  const replay = (test, recorded, go) => way(test, { recorded }, { mode: 'replay', go });
  t.equal(replay({}, 'compiled', 'auto'), 'compiled');
  t.equal(replay({}, 'compiled', 'interpreted'), 'compiled');
  t.equal(replay({ isEdited: true }, 'interpreted', 'compiled'), 'interpreted');
  t.equal(replay(skip('unreadable'), 'interpreted', 'auto'), 'compiled');
  t.equal(way({}, { recorded: 'compiled' }), 'interpreted', 'a recording is free to choose');
});

t.test("Go lifts the interpreter's reasons to skip, and not a t.Skip", async (t) => {
  t.equal(skipWhenCompiled(skip('cassette')), undefined);
  t.equal(skipWhenCompiled(skip('unreadable')), undefined);
  t.same(skipWhenCompiled(skip('always')), skip('always').skip);
  t.match(skipWhenCompiled({}, 'no go'), { reason: 'no go' });
  t.match(skipWhenCompiled({ go: { runsWithin: 'TestAccA' } }), { reason: 'a part of TestAccA' });
});
