// When a test's steps and requests came, and what made it slow.
import { describePhase } from '../../cassette/cassette.ts';
import { describeRequest } from '../../model/exchange.ts';
import type { Span, TestResult, TimedRequest, TimedStep } from '../../model/result.ts';
import type { Journal } from '../../session/journal.ts';
import type { Call } from '../../session/recorder.ts';
import type { Session } from '../../session/session.ts';

const MOST_REQUESTS = 1000;
/** A test that takes this long is told why. */
const SLOW_MS = 5000;
/** A provider that waits for the cloud to catch up may ask once a second. */
const SHORTEST_PAUSE_MS = 900;

/** One run of a test's body. The times are those of `Date.now()`. */
export interface TimedSession {
  session: Session;
  startedAt: number;
  endedAt?: number;
}

const spanOf = (from: number, to: number, zero: number): Span => ({ startMs: from - zero, durationMs: to - from });

/** With those of the fixture. */
export const callsOf = ({ recorder, unrecorded }: Session): Call[] =>
  [...recorder.calls, ...(unrecorded?.calls ?? [])].sort((a, b) => a.sentAt - b.sentAt);

export function stepsOf({ session, startedAt, endedAt = Date.now() }: TimedSession, zero: number): TimedStep[] {
  const entered = session.recorder.phases;
  // A Go test or a test file is in its first step from the start, and does not say so.
  const phases = entered[0]?.phase === 1 ? entered : [{ phase: 1, at: startedAt }, ...entered];
  const steps: TimedStep[] = phases.map(({ phase, at }, index) => ({
    name: phase === 'destroy' ? phase : describePhase(phase),
    step: phase === 'destroy' ? undefined : phase,
    ...spanOf(at, phases[index + 1]?.at ?? endedAt, zero),
  }));
  const hasFixture = (session.unrecorded?.phases.length ?? 0) > 0;
  const fixture = { name: 'fixture', ...spanOf(startedAt, phases[0]?.at ?? endedAt, zero) };
  return hasFixture ? [fixture, ...steps] : steps;
}

export function requestsOf(
  { session, endedAt = Date.now() }: TimedSession,
  zero: number,
  redact: (text: string) => string,
): Pick<TestResult, 'requests' | 'requestsLeftOut'> {
  const all: TimedRequest[] = [];
  for (const { request, response, sentAt, answeredAt = endedAt, isFault } of callsOf(session)) {
    const timed = { request: describeRequest(request), status: response?.status, isFault };
    const last = all.at(-1);
    if (last?.request === timed.request && last.status === timed.status && last.isFault === isFault) {
      last.times = (last.times ?? 1) + 1;
      last.durationMs = answeredAt - zero - last.startMs;
    } else {
      all.push({ ...timed, ...spanOf(sentAt, answeredAt, zero) });
    }
  }
  const leftOut = Math.max(0, all.length - MOST_REQUESTS);
  const requests = all.toSpliced(MOST_REQUESTS / 2, leftOut).map((it) => ({ ...it, request: redact(it.request) }));
  return { requests, requestsLeftOut: leftOut || undefined };
}

/** Each moment at which Terraform or a provider showed that it was at work, in order. */
function momentsOf(session: Session): number[] {
  const ofCalls = callsOf(session).flatMap(({ sentAt, answeredAt = sentAt }) => [sentAt, answeredAt]);
  const ofCommands = session.journal.commands.flatMap(({ startedAt, endedAt = startedAt }) => [startedAt, endedAt]);
  return [...ofCalls, ...ofCommands].sort((a, b) => a - b);
}

/** The silences that began with an answer, while no other request was under way. The longest is first. */
function pausesIn(session: Session): { after: Call; ms: number }[] {
  const calls = callsOf(session);
  const moments = momentsOf(session);
  const pauses = moments.flatMap((from, index) => {
    const ms = (moments[index + 1] ?? from) - from;
    if (ms < SHORTEST_PAUSE_MS) return [];
    const after = calls.findLast(({ answeredAt }) => answeredAt === from);
    const isWaiting = calls.some(
      ({ sentAt, answeredAt = Number.POSITIVE_INFINITY }) => sentAt <= from && answeredAt > from,
    );
    return after && !isWaiting ? { after, ms } : [];
  });
  return pauses.sort((a, b) => b.ms - a.ms);
}

const inSeconds = (ms: number): string => `${Math.round(ms / 1000)} s`;

function describePauses(session: Session): string | undefined {
  const pauses = pausesIn(session);
  const [longest] = pauses;
  const total = pauses.reduce((sum, { ms }) => sum + ms, 0);
  if (longest === undefined || total < SLOW_MS) return undefined;
  const after = describeRequest(longest.after.request);
  return `The provider or the test paused for ${inSeconds(total)} in all. The longest pause, ${inSeconds(longest.ms)}, came after ${after}.`;
}

function describeCold({ whyCold, commands }: Journal): string | undefined {
  return (
    whyCold &&
    `Its providers were cold: Terraform started them anew for each of ${commands.length} commands, because ${whyCold}.`
  );
}

export function causesOfSlowness({ session, startedAt, endedAt = Date.now() }: TimedSession): string[] {
  if (endedAt - startedAt < SLOW_MS) return [];
  return [describeCold(session.journal), describePauses(session)].filter((cause) => cause !== undefined);
}
