import t from 'tap';
import { NO_FINDINGS } from '../../dist/model/findings.js';
import { DEFAULT_FAIL_ON, FINDING_KINDS } from '../../dist/verdict/fail-on.js';
import { labelFor } from '../../dist/verdict/labels.js';
import { verdict } from '../../dist/verdict/verdict.js';
import { DISK_CHANGE, failed, passed, skipped } from '../support/results.js';

/** The state, then each concern as its values, with `!` before one that blocks. */
function judge(tests, run = {}, ...rest) {
  const { state, blocking, notable } = verdict(tests && { version: 1, mode: 'replay', tests, ...run }, ...rest);
  const words = (concern) => Object.values(concern).join(' ');
  return [state, ...blocking.map((concern) => `!${words(concern)}`), ...notable.map(words)];
}
const OK = passed('Ok');
const MANUAL = skipped('Gpu', 'requires gpu', { manual: true });
const ACCIDENT = skipped('Beta', 'no provider');
const from = (source) => ({ cassette: { path: 'a.har', source } });
const recorded = (last, replay, recording = last) => ({ ...last, attempts: { replay, recording } });
const scope = (services, more) => ({ scope: { services, ...more } });

t.test('passes do not block, and failures do', async (t) => {
  t.same(judge(undefined), ['success']);
  t.same(judge([OK, MANUAL, passed('Real', from('cloud'))]), ['success']);
  t.same(judge([OK, failed('A', 'check', ''), failed('B', 'leak', '')]), ['failure', '!failed 2', '!leaked 1']);
  t.same(judge([failed('A', 'mismatch', ''), failed('B', 'missing-cassette', '')]), ['failure', '!unrecorded 2']);
});

t.test('a recording is news, and blocks where it failed', async (t) => {
  const stale = failed('A', 'mismatch', '');
  t.same(judge([recorded(OK, stale)]), ['success', 'recorded 1']);
  const changed = { ...OK, changes: [DISK_CHANGE] };
  t.same(judge([recorded(OK, stale, changed), changed]), ['success', 'recorded 1', 'requests-changed 1']);
  t.same(judge([recorded(stale, stale, OK)]), ['failure', '!failed 1']);
});

t.test('a difference that the config ignores is worth a look', async (t) => {
  t.same(judge([passed('A', { ignored: [DISK_CHANGE] })]), ['success', 'requests-ignored 1']);
});

t.test('no stand-in overrules a cassette from the cloud', async (t) => {
  const stale = failed('A', 'mismatch', '', from('cloud'));
  for (const source of ['emulator', 'custom']) {
    t.same(judge([recorded(passed('A', from(source)), stale)]), ['failure', '!cloud-overruled 1', 'recorded 1']);
  }
  t.same(judge([recorded(passed('A', from('cloud')), stale)]), ['success', 'recorded 1']);
  t.same(judge([recorded(failed('A', 'check', ''), stale)]), ['failure', '!failed 1']);
  t.same(judge([passed('Replaced', { hadCloudCassette: true })]), ['failure', '!cloud-overruled 1']);
  t.same(judge([passed('Live', { cassette: undefined })]), ['success']);
});

t.test('a run in which nothing ran blocks, unless every test is left to people', async (t) => {
  t.same(judge([]), ['failure', '!nothing-ran']);
  t.same(judge([MANUAL, ACCIDENT]), ['failure', '!nothing-ran', 'skipped-by-accident 1']);
  t.same(judge([OK, ACCIDENT]), ['success', 'skipped-by-accident 1']);
  t.same(judge([MANUAL, passed('Aks', { service: 'aks', manual: true })]), [
    'success',
    'service-manual-only container',
  ]);
});

t.test('a service that the change points to must have a test that ran', async (t) => {
  const aks = passed('Aks', { service: 'aks' });
  t.same(judge([aks], scope(['aks', 'container'])), ['failure', '!service-untested container']);
  t.same(judge([aks, ACCIDENT], scope(['aks', 'container'], { everything: 'no-base' })), [
    'success',
    'skipped-by-accident 1',
  ]);
  const withSharedFile = scope(['aks', 'container'], {
    everything: { file: 'go.mod' },
    changedServices: ['container'],
  });
  t.same(judge([aks, ACCIDENT], withSharedFile), ['failure', '!service-untested container', 'skipped-by-accident 1']);
  t.same(judge([ACCIDENT], scope(['container'], { everything: 'no-base' })).slice(0, 2), ['failure', '!nothing-ran']);
  t.same(judge([aks], scope(['aks'], { goTestsLeftOut: true, changedGoTestsLeftOut: true })), [
    'failure',
    '!go-tests-left-out',
  ]);
  t.same(judge([], scope([])), ['success']);
  t.same(judge([aks], scope(['aks'], { unbuiltProvider: 'google' })), ['failure', '!provider-unbuilt google']);
  t.same(judge([aks], scope(['aks'], { goTestsLeftOut: true })), ['success', 'go-tests-left-out']);
});

t.test('one shard of several is at best pending', async (t) => {
  const shard = { index: 1, count: 2 };
  t.same(judge([], { shard }), ['pending', 'one-shard 1 2']);
  t.same(judge([failed('A', 'check', '')], { shard }), ['failure', '!failed 1', 'one-shard 1 2']);
  t.same(judge([], { shard: { index: 1, count: 1 } }), ['failure', '!nothing-ran']);
});

t.test('findings and passes in part block as --fail-on says', async (t) => {
  const findings = {
    ...NO_FINDINGS,
    breakingChanges: [{}],
    missingTests: [{ fields: ['a', 'b'] }],
    manualOnlyCoverage: [{ fields: ['a', 'b', 'c'] }],
    missingDocs: [
      { pageExists: true, fields: ['a', 'b', 'c'], documentedByReference: ['c'] },
      { pageExists: false, fields: ['a', 'b', 'c'], documentedByReference: [] },
    ],
    betaLeaks: [{ fields: ['a', 'b', 'c'], added: ['a', 'b'] }],
    manualVerification: ['A'],
    unreadable: [{}],
  };
  const tests = [OK, passed('Half', { status: 'partial' })];
  t.same(judge(tests, {}, findings, DEFAULT_FAIL_ON), [
    'failure',
    ...['!breaking-changes 1', '!missing-tests 2', '!missing-docs 3', '!new-beta-leaks 2'],
    ...['manual-only 3', 'beta-leaks 3', 'manual-verification 1', 'unreadable 1', 'partial 1'],
  ]);
  t.equal(judge(tests, {}, findings)[0], 'success');
  t.same(judge(tests, {}, NO_FINDINGS, FINDING_KINDS), ['failure', '!partial 1']);
});

const findings = (found) => ({ ...NO_FINDINGS, ...found });

t.test('an untested identity and several new resources block, and what was not judged is only told', async (t) => {
  const found = findings({ missingIdentityTests: [{}], multipleResources: ['a', 'b'], unjudged: [{}], exempted: [{}] });
  t.same(judge(undefined, {}, found, DEFAULT_FAIL_ON), [
    'failure',
    '!missing-identity 1',
    '!multiple-resources 2',
    'unjudged 1',
    'exempted 1',
  ]);
});

t.test("a module's upgrade is judged if any one of its upgrade tests is", async (t) => {
  const upgradeTests = [
    { modules: ['a'] },
    { modules: ['a', 'b', 'c'], whyNotJudged: 'the base does not apply' },
    { modules: ['c'], whyNotJudged: 'the change does not plan' },
  ];
  t.same(judge(undefined, {}, findings({ upgradeTests })), ['success', 'upgrade-not-judged 2']);
});

t.test('a label lifts its own kind of finding, and never a failed test', async (t) => {
  const found = findings({ breakingChanges: [{}], missingTests: [{ fields: ['a'] }] });
  const labelled = (labels, tests = [OK]) => judge(tests, {}, found, DEFAULT_FAIL_ON, labels);
  t.same(labelled(['bug', 'override-missing-docs']), ['failure', '!breaking-changes 1', '!missing-tests 1']);
  for (const label of ['override-breaking-change', ' Override-Breaking-Changes ']) {
    t.same(labelled([label]), ['failure', '!missing-tests 1']);
    const { lifted } = verdict(undefined, found, DEFAULT_FAIL_ON, ['bug', label]);
    t.same(lifted, [{ concern: { kind: 'breaking-changes', count: 1 }, label }]);
  }
  const all = ['override-breaking-change', 'override-missing-test', 'override-failed'];
  t.same(labelled(all), ['success']);
  t.same(labelled(all, [failed('A', 'check', '')]), ['failure', '!failed 1']);
  t.same(['breaking-changes', 'missing-docs', 'failed'].map(labelFor), [
    'override-breaking-change',
    'override-missing-docs',
    undefined,
  ]);
});

t.test('a recording is told by where it was saved', async (t) => {
  const stale = failed('A', 'mismatch', '');
  t.same(judge([recorded({ ...OK, savedIn: 'bucket' }, stale)]), ['success', 'recorded-into-bucket 1']);
  t.same(judge([recorded({ ...OK, savedIn: 'nowhere' }, stale)]), ['success', 'recorded-and-unsaved 1']);
});

t.test('a pass that Go was to give is worth a look', async (t) => {
  t.same(judge([passed('A', { goCommand: 'tfvcr run --go compiled' })]), ['success', 'not-run-by-go 1']);
});

t.test('a change that does not build blocks, and a base that does not only if no test passed', async (t) => {
  const unbuilt = (side) => findings({ failedBuilds: [{ provider: 'google', side }] });
  t.same(judge([OK], {}, unbuilt('head')), ['failure', '!build-failed google head']);
  t.same(judge([OK, MANUAL], {}, unbuilt('base')), ['success', 'build-failed google base']);
  t.same(judge(undefined, {}, unbuilt('base')), ['failure', '!build-failed google base']);
});

t.test('a changed module that no test reaches blocks, unless another test passed', async (t) => {
  const byModule = (more) => scope([], { byModule: { unreached: ['modules/a'], ...more } });
  t.same(judge([], byModule()), ['failure', '!module-untested modules/a']);
  t.same(judge([OK, MANUAL], byModule({ notRun: ['examples/b'] })), [
    'success',
    'manual-and-affected 1',
    'changed-and-not-run examples/b',
    'module-untested modules/a',
  ]);
});
