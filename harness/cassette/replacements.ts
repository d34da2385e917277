// Finds the updates of an older recording that a newer one has turned into replacements.
import { describeRequest, type HttpRequest } from '../model/exchange.ts';
import type { Replacement } from '../model/result.ts';
import type { RulesOf } from '../model/traffic.ts';
import type { Cassette, Recorded } from './cassette.ts';

const isDeletion = ({ request }: Recorded): boolean =>
  request.method === 'DELETE' || /[/:]delete\w*$/i.test(new URL(request.url).pathname);

const deletionsIn = ({ entries }: Cassette, step: number): number =>
  entries.filter((entry) => entry.phase === step && isDeletion(entry)).length;

/** Only in these is it worth a command to ask the plan what it replaces. */
export const stepsThatDelete = ({ entries }: Cassette): Set<number> =>
  new Set(entries.filter(isDeletion).flatMap(({ phase }) => (phase === 'destroy' ? [] : phase)));

/** Method and path. Two recordings have other names, so whatever may be one is left out. */
const operationOf = (request: HttpRequest): string =>
  describeRequest(request).replace(/(?<=\/)[^/:]*[\d_-][^/:]*/g, '*');

/**
 * An older cassette may not list its own replacements, so it is judged by its traffic: it deleted less in that step, and
 * sent an update there that is now gone. A step that was only moved or added leaves the updates as they were.
 */
export function newReplacements(old: Cassette, fresh: Cassette, rulesOf: RulesOf): Replacement[] {
  const updatesOf = ({ entries }: Cassette): Recorded[] =>
    entries.filter((entry) => !rulesOf(entry.request).isRead(entry.request) && !isDeletion(entry));
  const count = (cassette: Cassette, operation: string): number =>
    updatesOf(cassette).filter(({ request }) => operationOf(request) === operation).length;
  const isGone = ({ request }: Recorded): boolean =>
    count(fresh, operationOf(request)) < count(old, operationOf(request));

  return (fresh.facts.replacements ?? []).filter(({ step, address }) => {
    if (old.facts.replacements?.some((it) => it.step === step && it.address === address)) return false;
    const hasLostUpdate = updatesOf(old).some((update) => update.phase === step && isGone(update));
    return hasLostUpdate && deletionsIn(fresh, step) > deletionsIn(old, step);
  });
}
