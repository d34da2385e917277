// A test's steps and requests as bars on one time axis. Each step folds the requests that were sent during it.
import type { Span, TestResult, TimedRequest, TimedStep } from '../../model/result.ts';
import { counted } from '../../text/markdown.ts';
import { describeDuration } from './duration.ts';
import { html, type Markup } from './markup.ts';

const endOf = ({ startMs, durationMs }: Span): number => startMs + durationMs;

function durationAndBar({ startMs, durationMs }: Span, totalMs: number): Markup {
  const percent = (ms: number): number => Math.round(1000 * Math.min(Math.max(ms / totalMs, 0), 1)) / 10;
  return html`<span class="time">${describeDuration(durationMs)}</span>
    <span class="track"><i style="left:${percent(startMs)}%;width:${percent(durationMs)}%"></i></span>`;
}

function requestRow(timed: TimedRequest, totalMs: number): Markup {
  const { request, status, times = 1, isFault } = timed;
  return html`<div class="${isFault ? 'row fault' : 'row'}">
    <code>${request}${times > 1 && html` <b>×${times}</b>`}${isFault && html` <b>fault</b>`}</code>
    <span class="answer">${status ?? 'no answer'}</span>
    ${durationAndBar(timed, totalMs)}
  </div>`;
}

function stepRows(step: TimedStep, requests: TimedRequest[], test: TestResult, totalMs: number): Markup {
  const hasFailed = step.step !== undefined && step.step === test.failure?.step;
  const hasFault = hasFailed || requests.some(({ isFault }) => isFault);
  // A failure is open from the start, so its other steps are folded to keep the next failure near.
  const isOpen = hasFault || test.failure === undefined;
  const sentCount = requests.reduce((sum, { times = 1 }) => sum + times, 0);
  const sent = `${counted(sentCount, 'request')}${test.requestsLeftOut ? ' shown' : ''}`;
  return html`<details class="step"${isOpen && html` open`}>
    <summary class="${hasFault ? 'row fault' : 'row'}">
      <span><b>${step.name}</b>${hasFailed && html` <b>failed</b>`}${test.requests && html` <small>${sent}</small>`}</span>
      ${durationAndBar(step, totalMs)}
    </summary>
    ${requests.map((request) => requestRow(request, totalMs))}
  </details>`;
}

/** Undefined for a result that has neither steps nor requests. */
export function timeline(test: TestResult): Markup | undefined {
  const { steps = [], requests = [], requestsLeftOut = 0 } = test;
  if (steps.length + requests.length === 0) return undefined;
  const totalMs = [...steps, ...requests].reduce((most, it) => Math.max(most, endOf(it)), Math.max(test.durationMs, 1));

  const requestsByStep = new Map(steps.map((step): [TimedStep, TimedRequest[]] => [step, []]));
  const rows: { startMs: number; markup: Markup }[] = [];
  for (const request of requests) {
    const step = steps.findLast((it) => it.startMs <= request.startMs && request.startMs <= endOf(it));
    if (step) requestsByStep.get(step)?.push(request);
    else rows.push({ startMs: request.startMs, markup: requestRow(request, totalMs) });
  }
  for (const [step, own] of requestsByStep) {
    rows.push({ startMs: step.startMs, markup: stepRows(step, own, test, totalMs) });
  }
  rows.sort((a, b) => a.startMs - b.startMs);

  const leftOut = `${counted(requestsLeftOut, 'request is', 'requests are')} left out of the middle.`;
  return html`<div class="timeline">
    <div class="row"><b>Timeline</b><span class="axis"><span>0</span><span>${describeDuration(totalMs)}</span></span></div>
    ${rows.map(({ markup }) => markup)}
    ${requestsLeftOut > 0 && html`<p class="aside">${leftOut}</p>`}
  </div>`;
}
