import t from 'tap';
import { allowancesFor, conditionsToRun, isManual, whyNotRun } from '../../dist/verdict/can-run.js';

const facts = (more) => ({ needs: [], needsReason: '', missingProviders: [], ...more });
const why = (more, conditions) => whyNotRun(facts(more), { mode: 'replay', allow: [], route: 'proxy', ...conditions });
const GPU = { needs: ['gpu', 'tpu'], needsReason: 'requires gpu, tpu' };
const skip = (when) => ({ skip: { when, reason: `because ${when}` } });

t.test('a test with needs runs where all are allowed, or in a replay of the cloud', async (t) => {
  t.equal(why({}), undefined);
  t.equal(why(GPU, { allow: ['gpu'] }), 'manual-only: requires gpu, tpu');
  t.equal(why(GPU, { allow: ['tpu', 'gpu'] }), undefined);
  t.equal(why({ ...GPU, cassetteSource: 'cloud' }), undefined);
  t.ok(why({ ...GPU, cassetteSource: 'cloud' }, { mode: 'record' }));
  for (const cassetteSource of ['emulator', 'custom']) t.ok(why({ ...GPU, cassetteSource }));
});

t.test('each kind of skip in Go is lifted in its own way, or not at all', async (t) => {
  const lifts = [{}, { allow: ['skipped'] }, { mode: 'live' }];
  const reasonsOf = (when) => lifts.map((lift) => why(skip(when), lift));
  t.strictSame(reasonsOf('always'), ['because always', undefined, 'because always']);
  t.strictSame(reasonsOf('cassette'), ['because cassette', 'because cassette', undefined]);
  t.strictSame(reasonsOf('unreadable'), Array(3).fill('because unreadable'));
});

t.test('every reason is given', async (t) => {
  t.equal(why({ proxyOnlyProvider: 'azurerm' }), undefined);
  t.equal(why({}, { route: 'endpoints' }), undefined);
  t.same(why({ proxyOnlyProvider: 'azurerm', missingProviders: ['acme'] }, { route: 'endpoints' }).split('; '), [
    'the provider azurerm has no endpoint settings, so it needs the proxy route: run it on Linux',
    'the provider acme is not configured: pass --provider acme=PATH (or =VERSION, or =build:FOLDER)',
  ]);
});

t.test('a test is manual where it asks to be', async (t) => {
  const all = [{}, GPU, skip('always'), skip('cassette'), skip('unreadable'), { missingProviders: ['acme'] }];
  t.same(all.map(facts).map(isManual), [false, true, true, true, false, false]);
  t.ok(isManual(facts({ skip: { when: 'unreadable', skipsItself: true } })));
  t.same(all.slice(0, 4).map(facts).map(allowancesFor), [[], ['gpu', 'tpu'], ['skipped'], []]);
});

t.test('conditions are offered only where the test would then run', async (t) => {
  const offered = (more, route = 'proxy') => conditionsToRun(facts(more), 'record', route);
  t.same(offered({ ...GPU, ...skip('always') }), { mode: 'record', allow: ['gpu', 'tpu', 'skipped'], route: 'proxy' });
  t.match(offered(skip('cassette')), { mode: 'live' });
  t.match(offered({ missingProviders: ['acme'] }), { mode: 'record' });
  t.equal(offered(skip('unreadable')), undefined);
  t.equal(offered({ proxyOnlyProvider: 'azurerm' }, 'endpoints'), undefined);
});
