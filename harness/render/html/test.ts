// One test: a line that says how it ended, which unfolds to all that is known of it.
import { type CassetteSource, hasPassed, sourceOf, type TestResult, type TestStatus } from '../../model/result.ts';
import { idOf } from '../../model/test-id.ts';
import { sideBySide } from './changes.ts';
import { describeDuration } from './duration.ts';
import { type Content, html, type Markup } from './markup.ts';
import { packed } from './packed.ts';
import { timeline } from './timeline.ts';

export const STATUS_WORDS: Record<TestStatus, string> = {
  failed: 'failed',
  partial: 'in part',
  passed: 'passed',
  skipped: 'skipped',
};

const STAND_INS: Record<CassetteSource, string | undefined> = {
  cloud: undefined,
  emulator: 'on the emulator',
  custom: 'on a custom upstream',
  imported: 'on imported traffic',
};

function headline(name: string, test: TestResult): Markup {
  const standIn = hasPassed(test) && STAND_INS[sourceOf(test) ?? 'cloud'];
  const tags = [
    test.failure?.kind,
    test.attempts && hasPassed(test) && 'newly recorded',
    test.go,
    test.manual && 'manual-only',
  ];
  return html`<span class="status ${test.status}">${STATUS_WORDS[test.status]}</span>
    <span class="name">${name}</span>
    ${standIn && html`<span class="tag stand-in">${standIn}</span>`}
    ${tags.map((tag) => tag && html`<span class="tag">${tag}</span>`)}
    ${test.status !== 'skipped' && html`<span class="time">${describeDuration(test.durationMs)}</span>`}`;
}

function facts(test: TestResult): Markup {
  const { failure, command, recordCommand } = test;
  const builds = Object.entries(test.providers ?? {}).map((it) => it.join(' '));
  const pairs = [
    failure?.at ? ['Failed at', `${failure.at.file}:${failure.at.line}`] : ['File', test.file],
    ['Cassette', test.cassette?.path],
    ['Providers', builds.join(', ')],
    ['Its files', test.folder],
    [test.status === 'skipped' ? 'Run it' : 'Run it again', command === recordCommand ? undefined : command],
    ['Record it', recordCommand],
    ['Record it with Go', test.goCommand],
  ];
  return html`<dl>${pairs.map(([label, value]) => value && html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

function outcome(attempt: TestResult): Content {
  const { failure, reason, notes = [], whySlow = [] } = attempt;
  return [
    failure && html`<pre class="message">${failure.message}</pre>`,
    reason && html`<p class="note">${reason}</p>`,
    sideBySide('How the requests differ from the cassette', failure?.changes),
    sideBySide('Changed on the wire since the last recording', attempt.changes),
    sideBySide('Ignored, as "traffic" in the config says', attempt.ignored),
    notes.map((note) => html`<p class="note">${note}</p>`),
    whySlow.map((cause) => html`<p class="note"><b>Slow:</b> ${cause}</p>`),
  ];
}

function timelineOf(attempt: TestResult, isPacked: boolean): Content {
  const bars = timeline(attempt);
  return bars && isPacked ? packed(bars) : bars;
}

function body(test: TestResult, isPacked: boolean): Content {
  if (!test.attempts) return [outcome(test), facts(test), timelineOf(test, isPacked)];
  const { replay, recording } = test.attempts;
  const titled = (title: string, attempt: TestResult): Markup =>
    html`<h3 class="headline">${headline(title, attempt)}</h3>${outcome(attempt)}${timelineOf(attempt, isPacked)}`;
  return [
    facts(test),
    titled('First replay', replay),
    titled('Recording', recording),
    // Where the recording did not pass, the test's own result only repeats an earlier attempt.
    hasPassed(recording) && titled('Replay of the new cassette', { ...test, attempts: undefined }),
  ];
}

/** With `isPacked`, its timelines are left for the page's script to draw. */
export const testEntry = (test: TestResult, isPacked: boolean): Markup =>
  html`<details class="test" data-status="${test.status}"${test.status === 'failed' && html` open`}>
    <summary class="headline">${headline(idOf(test), test)}</summary>
    <div class="body">${body(test, isPacked)}</div>
  </details>`;
