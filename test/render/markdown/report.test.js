import t from 'tap';
import { fitMarkdown } from '../../../dist/github/fit.js';
import { readStamp } from '../../../dist/github/stamp.js';
import { NO_FINDINGS } from '../../../dist/model/findings.js';
import { renderReport } from '../../../dist/render/markdown/report.js';
import { verdict } from '../../../dist/verdict/verdict.js';
import { renderHtml } from '../../support/github.js';
import { AWKWARD, DISK_CHANGE, failed, passed, skipped } from '../../support/results.js';

function report(tests, run = {}, input = {}) {
  const results = { version: 1, mode: 'replay', tests, ...run };
  const outcome = verdict(results, input.findings, input.failOn);
  return { blocked: outcome.state === 'failure', ...readStamp(renderReport({ verdict: outcome, results, ...input })) };
}
const mismatch = (name, changes = [DISK_CHANGE]) => {
  const test = failed(name, 'mismatch', 'Step 1: no such request.');
  return { ...test, failure: { ...test.failure, changes }, recordCommand: `${test.command} --mode record` };
};
const recorded = (result, recording = passed(result.name, { upstream: 'emulator' })) => ({
  ...result,
  attempts: { replay: mismatch(result.name), recording },
});
const manual = skipped('Gpu', 'requires gpu', { manual: true, command: 'tfvcr run --allow gpu' });
const noProvider = skipped('Beta', 'google-beta is not configured');

t.test('a clean run may merge, and says what its passes rest on', async (t) => {
  const real = passed('Real', { cassette: { path: 'x.har', source: 'cloud' } });
  const { blocked, stamp, markdown } = report([passed('Basic'), real, manual], { scope: { services: ['container'] } });
  t.same([blocked, stamp.state, stamp.summary], [false, 'success', '2 passed, 1 skipped; 1 on the emulator']);
  t.match(markdown, /\| 3 \| 2 \| 1 \| 0 \|\n\n1 of 2 passes rests on the emulator/);
  t.match(markdown, '- `container`\n\n## Step 1: Replaying Mode\n\n🟢 2 tests passed');
  t.notMatch(markdown, /Step 2|Crashes|CAUTION/);
});

t.test('commands hold no path of the machine that ran them', async (t) => {
  const flags = "--provider google=/home/runner/bin/p --terraform '/home/runner/it'\\''s here/tf' --cassettes ./own";
  const { markdown } = report([
    { ...mismatch('Disk'), command: `tfvcr run ${flags}`, recordCommand: `tfvcr run ${flags}` },
  ]);
  t.match(markdown, 'tfvcr run --provider google=PATH --terraform PATH --cassettes ./own\n');
  t.notMatch(markdown, /runner|here\/tf/);
  t.match(markdown, '`PATH` stands for');
  t.notMatch(report([mismatch('Disk')]).markdown, 'PATH');
});

t.test('without an upstream, a stale cassette blocks, with its command and its changes', async (t) => {
  const { blocked, markdown } = report([mismatch('Disk')]);
  t.ok(blocked);
  t.match(markdown, "```sh\ntfvcr run suites/pools.suite.ts --grep '^Disk$' --mode record\n```");
  t.match(markdown, /`POST \/v1\/nodePools`\n\n.*\n.*\n\| `nodePool.diskSizeGb` \| `100` \| `50` \|/);
});

t.test('a real failure is not buried among missing cassettes', async (t) => {
  const { markdown } = report([
    failed('A', 'missing-cassette', 'It is cut off.'),
    mismatch('B'),
    failed('C', 'check', 'No.'),
  ]);
  t.match(markdown, /container\/C.*container\/B.*1 test without a cassette.*`container\/A`: It is cut off.*Step 2/s);
});

t.test('a re-recording passes, but never hides the change', async (t) => {
  const gone = { request: 'DELETE /v1/nodePools/a', path: '', recorded: '{}' };
  const { blocked, markdown } = report([
    recorded(passed('Disk')),
    recorded(passed('Gone'), passed('Gone', { upstream: 'cloud', changes: [gone] })),
  ]);
  t.notOk(blocked);
  t.match(markdown, '| 2 | 2 | 0 | 2 | 0 |');
  t.match(markdown, '| `container/Disk` | 🟢 from the emulator | 🟢 passed |');
  t.match(markdown, /#### `container\/Disk`[^#]+`nodePool.diskSizeGb`/);
  t.match(markdown, /#### `container\/Gone`[^#]+_whole request_ \| sent \| _absent_/);
  t.match(markdown, '2 tests with changed requests');
});

t.test('a failed recording, a failed second replay, a crash and a time-out each block', async (t) => {
  const quota = failed('Quota', 'terraform', 'Quota exceeded.');
  for (const [test, shown] of [
    [recorded(quota, quota), /🔴 `terraform` \| not tried.*Quota exceeded.*diskSizeGb/s],
    [recorded(mismatch('Flaky')), '🟢 from the emulator | 🔴 `mismatch`'],
    [failed('Panic', 'crash', 'panic: nil map'), /## Crashes and time-outs.*panic: nil map/s],
    [failed('Slow', 'timeout', 'Over 600 s.'), /## Crashes and time-outs.*Over 600 s/s],
  ]) {
    t.match(report([passed('Basic'), test]), { blocked: true, stamp: { state: 'failure' }, markdown: shown });
  }
});

t.test('a run that proved nothing blocks, unless that was meant', async (t) => {
  const scope = (services, more) => ({ scope: { services, ...more } });
  const elsewhere = passed('Aks', { service: 'aks' });
  t.match(report([]), { blocked: true, markdown: 'shows nothing' });
  t.match(report([manual, noProvider]), { blocked: true, markdown: 'shows nothing' });
  t.match(report([noProvider, elsewhere], scope(['aks', 'container'], { everything: 'no-base' })), { blocked: false });
  t.match(report([manual, noProvider, elsewhere], scope(['aks', 'container'])), {
    blocked: true,
    markdown: 'No test of `container` ran',
  });
  t.match(report([elsewhere], scope(['aks', 'container'])), { blocked: true });
  t.match(report([elsewhere], scope(['aks'], { unbuiltProvider: 'google' })), {
    blocked: true,
    markdown: 'google=PATH',
  });
  t.match(report([passed('Basic'), noProvider]), { blocked: false, markdown: '1 test skipped though not' });
  t.match(report([manual]), { blocked: false, stamp: { summary: 'No test ran' }, markdown: 'all are manual-only' });
  t.match(report([manual, elsewhere]), { blocked: false, markdown: 'No test of `container` ran: all are manual' });
  t.match(report([], scope([])), { blocked: false, markdown: 'only documentation changed' });
});

t.test('a pass in part is never green, and its test and its checks are named', async (t) => {
  const partial = passed('Half', {
    status: 'partial',
    reason: 'a_test.go:7: exists checks with Go code\na_test.go:9: Taint',
  });
  for (const test of [partial, recorded(partial, { ...partial, upstream: 'emulator' })]) {
    const { markdown, blocked } = report([passed('Basic'), test]);
    t.notOk(blocked);
    t.notMatch(markdown, /🟢|\[!TIP]/);
    t.match(markdown, /## Passed in part.*- `container\/Half`\n {2}- \S+go:7:\S* exists checks.*\n {2}- \S+ Taint/s);
    t.ok(report([test], {}, { failOn: ['partial'] }).blocked);
  }
  t.match(report([passed('Basic'), partial]).markdown, '| 2 | 1, and 1 in part | 0 | 0 |');
});

t.test('one shard never gives a success', async (t) => {
  const shard = { index: 1, count: 2 };
  t.match(report([passed('Basic')], { shard }), { blocked: false, stamp: { state: 'pending' } });
  t.match(report([mismatch('Disk')], { shard }), { blocked: true, stamp: { state: 'failure' } });
});

t.test('findings block as --fail-on says, and the closing has the log and the mentions', async (t) => {
  const findings = { ...NO_FINDINGS, breakingChanges: [{ resource: 'a', rule: 'resource-removed', message: 'Gone.' }] };
  const input = { findings, logUrl: 'https://ci.test/1', mentions: ['ann', '@ann', 'acme/gke', 'dependabot[bot]'] };
  t.notOk(report([passed('Basic')], {}, input).blocked);
  const { blocked, markdown } = report([passed('Basic')], {}, { ...input, failOn: ['breaking-changes'] });
  t.ok(blocked);
  t.match(markdown, /## Breaking changes.*## Analytics.*\[!CAUTION].*1 breaking change/s);
  t.ok(markdown.endsWith('[View the log](https://ci.test/1) · @ann @acme/gke dependabot\\[bot\\]\n'));
});

t.test("users' text formats nothing and pings nobody", async (t) => {
  const words = `${AWKWARD}\n\n\`\`\`\n</details></code> @octocat`;
  const change = { request: words, path: words, recorded: words, sent: words };
  const tests = [
    mismatch(words, [change]),
    recorded(failed(words, 'check', words, { service: words, notes: [words] })),
    skipped(words, words, { command: words }),
  ];
  const scope = { services: [words], everything: { file: words }, selection: words };
  const html = renderHtml(report(tests, { scope }).markdown);
  t.notMatch(html.replace(/<code[ >].*?<\/code>/gs, ''), /@octocat|<b>/);
  t.equal(html.split('<details>').length, html.split('</details>').length);
});

t.test('a report on hundreds of failures fits a comment with all its sections and its closing', async (t) => {
  const tests = Array.from({ length: 200 }, (_, at) => (at % 2 ? mismatch(`T${at}`) : recorded(passed(`T${at}`))));
  const { markdown } = report(tests, {}, { mentions: ['ann'] });
  const fitted = fitMarkdown(markdown, 16_000);
  t.same(fitted.match(/^#{2,3} .*/gm), markdown.match(/^#{2,3} .*/gm));
  t.match(fitted, /--mode record\n… and \d+ more lines\n```.*100 tests to record.*@ann\n$/s);
});
