import { createHash } from 'node:crypto';
import { inflateSync } from 'node:zlib';
import t from 'tap';
import { NO_FINDINGS } from '../../../dist/model/findings.js';
import { describeDuration } from '../../../dist/render/html/duration.js';
import { fromMarkdown } from '../../../dist/render/html/from-markdown.js';
import { renderPage } from '../../../dist/render/html/page.js';
import { verdict } from '../../../dist/verdict/verdict.js';
import { AWKWARD, DISK_CHANGE, failed, passed, skipped } from '../../support/results.js';

function page(tests, findings) {
  const results = tests && { version: 1, mode: 'replay', tests };
  return renderPage({ verdict: verdict(results, findings, ['breaking-changes']), results, findings });
}
const mainOf = (html) => /<main>.*<\/main>/s.exec(html)[0];
const textOf = (html) => html.replace(/(<[^>]*>)+/g, ' ').trim();
const entriesOf = (html) =>
  mainOf(html)
    .split(/(?=<details class="test")/)
    .slice(1);
const headlinesOf = (html) => entriesOf(html).map((entry) => textOf(entry.split('</summary>')[0]));
const unpacked = (html) =>
  html.replace(/<p [^>]*data-packed="(.*?)">.*?<\/p>/g, (_, base64) => inflateSync(Buffer.from(base64, 'base64')));

const mismatch = (name, changes, more) =>
  failed(name, 'mismatch', '', { failure: { kind: 'mismatch', message: 'No answer.', step: 2, changes }, ...more });
const from = (source) => ({ cassette: { path: 'x.har', source } });
const TIMED = {
  durationMs: 1000,
  steps: [
    { name: 'step 1', step: 1, startMs: 100, durationMs: 400 },
    { name: 'step 2', step: 2, startMs: 500, durationMs: 250 },
  ],
  requests: [
    { request: 'POST /token', status: 200, startMs: 0, durationMs: 10 },
    { request: 'GET /operation', status: 200, times: 3, startMs: 200, durationMs: 100 },
    { request: 'PUT /pool', startMs: 500, durationMs: 5, isFault: true },
  ],
};

t.test('failures come first and open, and a pass says what it rests on', async (t) => {
  const html = page([
    skipped('A', 'requires gpu'),
    passed('B', from('cloud')),
    passed('C'),
    passed('D', { upstream: 'custom' }),
    passed('E', { status: 'partial', reason: 'A check was left out.', ...from('imported') }),
    mismatch('F', []),
    failed('G', 'check', 'No.'),
  ]);
  t.strictSame(headlinesOf(html), [
    'failed container/G check 2.1 s',
    'failed container/F mismatch 2.1 s',
    'in part container/E on imported traffic 2.1 s',
    'passed container/B 2.1 s',
    'passed container/C on the emulator 2.1 s',
    'passed container/D on a custom upstream 2.1 s',
    'skipped container/A',
  ]);
  t.strictSame(html.match(/(?<=data-status=")\w+(?=" open)/g), ['failed', 'failed']);
  t.match(entriesOf(html)[2], /"status partial".*A check was left out/);
  t.match(
    html,
    /"verdict failure".*may not merge yet.*on the emulator.*custom upstream.*imported traffic.*id="tests"/s,
  );
});

t.test('the verdict is green only where nothing is left to look at', async (t) => {
  t.match(page([passed('A')]), '"verdict success"');
  t.match(page([passed('A', { status: 'partial' })]), /"verdict caveats".*Read the list below/s);
});

t.test('a mismatch is side by side, with the words that differ marked', async (t) => {
  const { request } = DISK_CHANGE;
  const changes = [
    { request, path: 'type', recorded: '"pd-ssd-1"', sent: '"pd-standard-1"' },
    { request, path: 'zones', recorded: '[a]', sent: '[a,a]' },
    { request, path: 'label', sent: '' },
    { request: 'DELETE /old', path: '', recorded: 'sent' },
  ];
  const html = page([mismatch('Disk', changes)]);
  t.match(html, '"recorded">&quot;pd-<mark>ssd</mark>-1&quot;</td><td class="sent">&quot;pd-<mark>standard</mark>-1');
  t.match(html, '"recorded">[a]</td><td class="sent">[a<mark>,a</mark>]</td>');
  t.match(html, 'label</th><td><em>absent</em></td><td class="sent"></td>');
  t.match(textOf(html), 'DELETE /old whole request recorded absent');
  t.equal(html.split(request).length, 2, 'a request is named once');
});

t.test('a timeline puts each request under its step, and opens the step that failed', async (t) => {
  const html = mainOf(page([mismatch('Disk', [], { ...TIMED, requestsLeftOut: 7 })]));
  t.match(
    textOf(html).replace(/ +/g, ' '),
    'Timeline 0 1.0 s POST /token 200 10 ms step 1 3 requests shown 400 ms GET /operation ×3 200 100 ms ' +
      'step 2 failed 1 request shown 250 ms PUT /pool fault no answer 5 ms 7 requests are left out',
  );
  t.strictSame(html.match(/<details class="step".*?>/g), ['<details class="step">', '<details class="step" open>']);
  t.match(html, 'left:50%;width:25%');
  t.notMatch(mainOf(page([passed('Old')])), 'Timeline');
  t.strictSame([999.4, 999.6, 59_960, 725_000].map(describeDuration), ['999 ms', '1.0 s', '1 min 0 s', '12 min 5 s']);
});

t.test('a test says where it failed, why it was slow, and how to run it on any machine', async (t) => {
  const failure = { kind: 'check', message: 'No.', at: { file: 'a_test.go', line: 7 } };
  const more = { failure, folder: '.tfvcr/A', whySlow: ['It slept.'], command: 'tfvcr run --terraform /home/me/tf' };
  t.match(
    textOf(page([failed('A', 'check', '', more)])),
    /It slept.*Failed at a_test.go:7 .*Its files .tfvcr\/A Run it again tfvcr run --terraform PATH In the commands/,
  );
});

t.test('a test that presubmit recorded shows each attempt', async (t) => {
  const replay = mismatch('Disk', [DISK_CHANGE]);
  const shown = (last, recording) => textOf(entriesOf(page([{ ...last, attempts: { replay, recording } }]))[0]);
  t.match(
    shown(passed('Disk'), passed('Disk', { upstream: 'custom' })),
    /failed First replay .*100 50 passed Recording on a custom upstream .*passed Replay of the new cassette on the emulator/,
  );
  const refused = failed('Disk', 'terraform', 'No quota.');
  t.match(shown(refused, refused), /failed Recording terraform 2.1 s No quota.$/);
});

t.test('past the first tests, timelines are packed and lose nothing', async (t) => {
  const html = page(Array.from({ length: 25 }, () => passed('Same', TIMED)));
  t.equal(html.match(/data-packed="/g).length, 5);
  const entries = entriesOf(unpacked(html));
  t.equal(entries[23], entries[0]);
});

function findingsWith(words) {
  const diff = { repository: words, files: 1, insertions: 1, deletions: 0, base: 'a', head: 'b' };
  return {
    ...NO_FINDINGS,
    diff: [{ ...diff, url: 'https://github.test/compare' }],
    breakingChanges: [{ resource: words, field: words, rule: 'field-removed', message: words }],
    manualVerification: [words],
    manualTests: [{ name: words, file: words, reason: words, command: words }],
    notChecked: [words],
  };
}

t.test('a review alone has its findings and no list of tests', async (t) => {
  const html = mainOf(page(undefined, findingsWith('pool')));
  t.match(html, /1 breaking change.*<details><summary>What was not checked.*<h2>Breaking changes<\/h2>\n<table>/s);
  t.match(html, '<blockquote class="important"><p>This change adds 1 test');
  t.notMatch(html, /id="tests"|github\.test|\[!|&lt;/);
});

t.test("users' text adds no tag and no attribute", async (t) => {
  function pageWith(words) {
    const changes = [{ request: words, path: words, recorded: words, sent: words }];
    const span = { startMs: 0, durationMs: 1 };
    const test = failed(words, 'mismatch', '', {
      ...{ service: words, reason: words, folder: words, command: words, recordCommand: `${words}.` },
      ...{ notes: [words], whySlow: [words], providers: { [words]: words }, changes, ignored: changes },
      failure: { kind: 'mismatch', message: words, changes, at: { file: words, line: 1 } },
      steps: [{ name: words, ...span }],
      requests: [{ request: words, ...span }],
    });
    return unpacked(page(Array(21).fill(test), findingsWith(words)));
  }
  // The Markdown shows a word that looks like an address as code.
  const tagsOf = (html) => html.match(/<[^>]*>/g).filter((tag) => !/^<\/?code>$/.test(tag));
  const markup = '"><img src=x></details></script><!-- [a](b) ![a](b) <https://a.test> www.a.test *a* &amp; \\| \u202e';
  const html = pageWith(`${markup} ${AWKWARD} --provider '/a`);
  t.strictSame(tagsOf(html), tagsOf(pageWith('plain')));
  t.match(html, '&quot;&gt;&lt;img src=x&gt;');
  t.notMatch(html, /\u202e/);
});

t.test('markup that the Markdown failed to escape is still text', async (t) => {
  const { source } = fromMarkdown('<script>1</script>\n\n<p onclick=a> [a](b) ![a](b) <https://a.test> <a href=b>');
  t.notMatch(source, /<(?!\/?p>)/);
  t.notMatch(fromMarkdown('[a](b) ![a](b) <https://a.test>').source, /href|src/);
});

t.test('the policy forbids the network, and allows only the script of the page', async (t) => {
  const html = page([passed('A')]);
  const [, script] = /<script type="module">(.*)<\/script>/s.exec(html);
  const hash = createHash('sha256').update(script).digest('base64');
  t.match(html, `"Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${hash}'; `);
  t.doesNotThrow(() => new Function(script));
});
