// Says why a request has no answer, by its cause: it is new, it replaces a recorded one, or it came at the wrong time.
import { TestFailure } from '../../model/errors.ts';
import { describeRequest, type HttpRequest } from '../../model/exchange.ts';
import type { WireChange } from '../../model/result.ts';
import type { RulesOf, SetChange } from '../../model/traffic.ts';
import { lastSegment } from '../../text/paths.ts';
import { describePhase, type Recorded, rankOf } from '../cassette.ts';
import type { Bindings } from './bindings.ts';
import { addedWrite, droppedWrite } from './changed-writes.ts';
import { ADDRESS_PARTS } from './identity.ts';
import { differencesFrom, type Nearest, nearestTo } from './nearest.ts';
import type { Playback } from './playback.ts';
import { describeSetChange } from './shared-sets.ts';

const MOST_LINES = 25;

export const TWINS_CAUSE =
  'If nothing has changed: some resources differ only in random values, and may have been taken for each other. Give each a constant of its own, such as count.index in its name.';

/** A write that replaces no recorded one of its kind. The runner can add what Terraform's plan says of it. */
export class MissedWrite extends TestFailure {
  /** Whether the step has recorded an update to the resource, and this write is none. */
  readonly wasUpdate: boolean;

  constructor(message: string, changes: WireChange[], wasUpdate: boolean) {
    super('mismatch', message, { changes });
    this.wasUpdate = wasUpdate;
  }
}

function indentedList(lines: readonly string[]): string {
  const shown = lines.slice(0, MOST_LINES);
  if (lines.length > MOST_LINES) shown.push(`and ${lines.length - MOST_LINES} more`);
  return shown.map((line) => `\n  ${line}`).join('');
}

const noAnswerTo = ({ method, url }: HttpRequest): string => `the cassette has no answer to ${method} ${url}`;

function describeNearest(heading: string, { entry, changes }: Nearest): string {
  const lines = changes.map(
    ({ path, recorded = 'nothing', sent = 'nothing' }) => `${path}: recorded ${recorded}, sent ${sent}`,
  );
  return `${heading} ${describeRequest(entry.request)}, from ${describePhase(entry.phase)}:${indentedList(lines)}`;
}

/** Why a recorded request that equals the one that was sent could not answer it. */
function whyNotAnswered(equal: Recorded, playback: Playback): string {
  if (playback.hasPlayed(equal)) return 'It has been played already, and a write plays once.';
  if (equal.phase !== playback.phase) return `It was recorded in ${describePhase(equal.phase)}.`;
  return 'It was recorded, but not after the writes that have been played so far.';
}

/** Whether two requests do the same to the same resource, or to one that has only another name. */
function isSameCall(sent: HttpRequest, { entry, changes }: Nearest): boolean {
  const paths = changes.map(({ path }) => path);
  if (paths.includes(ADDRESS_PARTS.method) || paths.includes(ADDRESS_PARTS.host)) return false;
  const changesOperation = changes.some(({ path }) => /^\??Action$|^header (x-amz-target|soapaction)$/.test(path));
  if (changesOperation) return false;
  if (!paths.includes(ADDRESS_PARTS.path)) return true;
  const before = new URL(entry.request.url).pathname.split(/[/:]/);
  const now = new URL(sent.url).pathname.split(/[/:]/);
  // A collection and a verb are made of letters alone, as a name seldom is.
  const isName = (segment = ''): boolean => /[^A-Za-z]/.test(segment);
  return (
    before.length === now.length &&
    now.every((it, index) => it === before[index] || isName(it) || isName(before[index]))
  );
}

/** The request must be scrubbed. */
export function explainMiss(
  request: HttpRequest,
  playback: Playback,
  rulesOf: RulesOf,
  bindings?: Bindings,
): TestFailure {
  const rules = rulesOf(request);
  const isRead = rules.isRead(request);
  const miss = noAnswerTo(request);
  const sameKind = playback.entries.filter(({ request: it }) => rulesOf(it).isRead(it) === isRead);
  const expected = sameKind.filter((entry) =>
    isRead
      ? rankOf(entry.phase) <= rankOf(playback.phase)
      : entry.phase === playback.phase && !playback.hasPlayed(entry),
  );
  const compared = (entry: Recorded): Nearest => ({
    entry,
    changes: differencesFrom(entry.request, request, rulesOf, bindings),
  });
  const resource = rules.resourceOf(request);
  const isToResource = ({ request: it }: Recorded): boolean => rulesOf(it).resourceOf(it) === resource;

  const sameCalls = expected.filter((entry) => isSameCall(request, compared(entry)));
  // A name that may vary makes no other resource.
  const hasOtherName = ({ path, sent = '' }: WireChange): boolean =>
    path === ADDRESS_PARTS.path || resource.endsWith(`/${sent.replaceAll('"', '')}`);
  const toResource = sameCalls.filter((entry) => isToResource(entry) || !compared(entry).changes.some(hasOtherName));
  // A request for another resource is replaced by this one only if it is not still to come.
  const replaceable = toResource.length > 0 ? toResource : sameCalls;
  const equal = sameKind.find((entry) => compared(entry).changes.length === 0);
  const replaced = isRead && equal ? undefined : nearestTo(request, replaceable, rulesOf, bindings);
  if (replaced && toResource.length > 0) {
    const message = `${miss}\n${describeNearest('It replaces', replaced)}`;
    return new TestFailure('mismatch', message, { changes: replaced.changes });
  }
  if (equal && !(rules.isDelete(request) && expected.some(isToResource))) {
    const message = `${miss}\n${whyNotAnswered(equal, playback)}`;
    return isRead ? new TestFailure('mismatch', message) : new MissedWrite(message, [addedWrite({ request })], false);
  }
  return explainNewRequest(request, replaced, expected.filter(isToResource), rulesOf);
}

/** `sibling` is the same call for a resource of another name. `updates` are what the step expects for this resource. */
function explainNewRequest(
  request: HttpRequest,
  sibling: Nearest | undefined,
  updates: readonly Recorded[],
  rulesOf: RulesOf,
): TestFailure {
  const rules = rulesOf(request);
  const miss = noAnswerTo(request);
  const changes = [addedWrite({ request })];
  const [update] = rules.isDelete(request) ? updates : [];
  if (update) {
    const cause = `It was an update (${describeRequest(update.request)}), now a delete or a replacement.`;
    return new MissedWrite(`${miss}\n${cause}`, [...changes, droppedWrite(update)], true);
  }
  const cause = sibling
    ? describeNearest('It is a new request, unless it is this one under another name:', sibling)
    : `It is a new request: the recording has none like it${rules.isRead(request) ? '' : ' in this step'}.`;
  const details = sibling?.changes ?? changes;
  if (rules.isRead(request)) return new TestFailure('mismatch', `${miss}\n${cause}`, { changes: details });
  return new MissedWrite(`${miss}\n${cause}`, details, false);
}

export function explainOrder(write: Recorded, skippedId: string, playback: Playback): TestFailure {
  const skipped = playback.entries.find(({ phase, id }) => phase === write.phase && id === skippedId);
  const state = skipped && playback.hasPlayed(skipped) ? 'had been answered' : 'was sent';
  return new TestFailure(
    'mismatch',
    `the writes are out of order: ${write.id} came before ${skippedId} ${state}\nIn the recording it waited for that one, and the cloud would notice the difference.`,
  );
}

export function explainSetMiss(
  request: HttpRequest,
  unexpected: readonly SetChange[],
  pending: readonly SetChange[],
): TestFailure {
  const changeOf = (change: SetChange): WireChange => ({
    request: describeRequest(request),
    path: '(change)',
    sent: describeSetChange(change),
  });
  const cause =
    unexpected.length > 0
      ? `No recorded write of this step makes these changes:${indentedList(unexpected.map(describeSetChange))}`
      : 'It changes nothing, or its version, mask or headers are not those of the recorded writes.';
  const expected = pending.length > 0 ? `\nStill expected:${indentedList(pending.map(describeSetChange))}` : '';
  return new TestFailure('mismatch', `${noAnswerTo(request)}\n${cause}${expected}`, {
    changes: unexpected.map(changeOf),
  });
}

/** `pending` are the changes to shared sets that those writes would have made. */
export function explainUnplayed(
  writes: readonly Recorded[],
  rulesOf: RulesOf,
  pending: readonly SetChange[] = [],
): TestFailure {
  const lines = writes.map(({ request, phase }) => {
    const name = lastSegment(rulesOf(request).resourceOf(request));
    return `${describeRequest(request)} (${name}, recorded in ${describePhase(phase)})`;
  });
  const unmade =
    pending.length > 0 ? `\nThese changes were not made:${indentedList(pending.map(describeSetChange))}` : '';
  const message = `the cassette holds writes that were never sent:${indentedList(lines)}${unmade}`;
  return new TestFailure('unplayed', message, { changes: writes.map(droppedWrite) });
}
