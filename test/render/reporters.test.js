import { mock } from 'node:test';
import { SaxesParser } from 'saxes';
import t from 'tap';
import { Parser } from 'tap-parser';
import { LOG_INTERVAL_MS } from '../../dist/render/activity.js';
import { renderJunit } from '../../dist/render/junit.js';
import { createTapReporter } from '../../dist/render/tap.js';
import { createTerminalReporter } from '../../dist/render/terminal.js';
import { AWKWARD, DISK_CHANGE, failed, makeStream, passed, play, skipped } from '../support/results.js';

const TESTS = [
  passed('Basic'),
  passed('Real', { cassette: { path: 'x.har', source: 'cloud' }, changes: [DISK_CHANGE] }),
  passed('FromGo', { status: 'partial', reason: 'One check was left out.' }),
  skipped('Gpu', 'It needs gpu.', { manual: true, command: 'tfvcr run --allow gpu' }),
  failed('Disk', 'mismatch', 'Step 2: no such request.\n  diskSizeGb: 100, now 50', { notes: ['Destroyed.'] }),
];
const AWKWARD_TESTS = [failed(AWKWARD, 'check', AWKWARD, { service: AWKWARD }), skipped(AWKWARD, AWKWARD)];

function inTerminal(tests, { isTTY, env = {} } = {}) {
  const [out, progress] = [makeStream({ isTTY }), makeStream({ isTTY })];
  play(createTerminalReporter(out, progress, env), tests);
  return { out: out.text, progress: progress.text };
}

t.test('the terminal shows a pass in one line and a failure whole', async (t) => {
  t.same(inTerminal(TESTS), {
    progress: 'Replaying: 5 tests\n',
    out: `PASS container/Basic (2.1 s, emulator)
PASS container/Real (2.1 s)
     Changed on the wire since the last recording:
       POST /v1/nodePools: nodePool.diskSizeGb: 100 → 50
PART container/FromGo (2.1 s, emulator)
     One check was left out.
SKIP container/Gpu (manual-only)
     It needs gpu.
     Run it: tfvcr run --allow gpu
FAIL container/Disk (mismatch, 2.1 s)
     Step 2: no such request.
       diskSizeGb: 100, now 50
     Destroyed.
     Run it again: tfvcr run suites/pools.suite.ts --grep '^Disk$'

5 tests: 2 passed, 1 passed in part, 1 failed, 1 skipped
  container/Disk (mismatch)
2 of 3 passes rest on the emulator, not on a real cloud.
`,
  });
});

t.test('the terminal says when nothing ran', async (t) => {
  t.match(inTerminal([skipped('Gpu', 'It needs gpu.')]).out, 'No test ran');
  t.notMatch(inTerminal(TESTS).out, 'No test ran');
});

t.test('colours and redrawing are for terminals that want them', async (t) => {
  const { out, progress } = inTerminal(TESTS, { isTTY: true });
  t.match(out, '\x1b[31mFAIL');
  t.match(progress, '… container/Real: step 1 of 2\n  1 of 5 done, 1 running');
  t.ok(progress.endsWith('\x1b[J'), 'the display is gone at the end');
  t.notMatch(inTerminal(TESTS, { isTTY: true, env: { NO_COLOR: '1' } }).out, '\x1b');
  t.same(inTerminal(TESTS, { isTTY: true, env: { TERM: 'dumb' } }), inTerminal(TESTS));
});

t.test('a log hears only the latest news of a slow test', async (t) => {
  mock.timers.enable({ apis: ['setInterval'] });
  const progress = makeStream();
  const reporter = createTerminalReporter(makeStream(), progress, {});
  reporter.testProgressed(TESTS[0], 'step 1 of 2');
  reporter.testProgressed(TESTS[0], 'waiting for the cluster');
  mock.timers.tick(3 * LOG_INTERVAL_MS);
  reporter.testProgressed(TESTS[0], 'destroying');
  reporter.testEnded(TESTS[0]);
  mock.timers.tick(LOG_INTERVAL_MS);
  mock.timers.reset();
  t.equal(progress.text, '  … container/Basic: waiting for the cluster\n');
});

t.test('control characters do not reach the terminal', async (t) => {
  t.notMatch(inTerminal(AWKWARD_TESTS).out, /[^\P{Cc}\n]/u);
});

function parseTap(tests) {
  const out = makeStream();
  play(createTapReporter(out), tests);
  const events = Parser.parse(out.text, { strict: true });
  const named = (name) => events.filter(([type]) => type === name).map(([, value]) => value);
  return { version: named('version')[0], points: named('assert'), extra: named('extra'), end: named('complete')[0] };
}

t.test('TAP 14 carries the failure, the reason for a skip and the source', async (t) => {
  t.match(parseTap(TESTS), {
    version: 14,
    points: [
      { ok: true, name: 'container/Basic', diag: { source: 'emulator' } },
      { ok: true, diag: { changes: [DISK_CHANGE] } },
      { skip: 'Passed in part: One check was left out.', diag: { partial: 'One check was left out.' } },
      { skip: 'It needs gpu.', diag: { command: 'tfvcr run --allow gpu' } },
      { ok: false, diag: TESTS[4].failure },
    ],
    end: { ok: false, count: 5, fail: 1, skip: 2 },
  });
  t.equal(parseTap(TESTS.slice(0, 4)).end.ok, true);
});

t.test("users' text is no TAP", async (t) => {
  const { points, extra, end } = parseTap(AWKWARD_TESTS);
  t.match(end, { ok: false, count: 2, fail: 1, todo: 0, skip: 1 });
  t.equal(end.failures.length, 1);
  t.same(extra, []);
  t.match(points[0].name, 'a # TODO \\# <b>');
  t.match(points[0].diag.message, '@octocat\n...\nnot ok 9');
});

function parseJunit(tests) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes, text: '' }));
  parser.on(
    'text',
    (text) => elements.length > 0 && Object.assign(elements.at(-1), { text: elements.at(-1).text + text }),
  );
  parser.write(renderJunit({ version: 1, mode: 'replay', tests })).close();
  return (tag) => elements.filter((element) => element.tag === tag);
}

t.test('JUnit has a suite for each service, with its counts', async (t) => {
  const all = parseJunit([...TESTS, passed('Aks', { service: 'containers' })]);
  t.match(all('testsuites'), [{ tests: '6', failures: '1', skipped: '2', time: '10.700' }]);
  t.same(
    all('testsuite').map(({ name, tests }) => `${name} ${tests}`),
    ['container 5', 'containers 1'],
  );
  t.match(all('failure'), [
    { type: 'mismatch', message: 'Step 2: no such request.', text: /now 50\nDestroyed.\nRun it/ },
  ]);
  t.match(all('skipped'), [{ message: 'Passed in part: One check was left out.' }, { message: 'It needs gpu.' }]);
  t.match(all('property'), [{ value: 'emulator' }, { value: 'cloud' }]);
});

t.test("users' text is no XML", async (t) => {
  const all = parseJunit(AWKWARD_TESTS);
  t.same(all('b'), []);
  t.match(all('testcase')[0].name, '<b>&"]]> | `x` @octocat\n...');
  t.match(all('failure')[0].text, '<b>&"]]>');
});
