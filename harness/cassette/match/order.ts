// Which writes of a step must keep their order, because the cloud would notice another:
//
//   POST networks (a)          makes a
//   POST firewalls (f), in a   after the POST of a, which it names
//   PATCH firewalls/f          after the POST of f, the write before it to the same resource
//   DELETE firewalls/f         after the PATCH
//   DELETE networks/a          after the DELETE of f, which was in it
//
// Two writes may also stand in such an order by chance. The replays that verify a recording find those, and free them.
import { unescape as decodePercent } from 'node:querystring';
import { isSuccess } from '../../model/exchange.ts';
import type { RulesOf } from '../../model/traffic.ts';
import { lastSegment } from '../../text/paths.ts';
import type { Recorded } from '../cassette.ts';
import { sharedSetsIn } from './shared-sets.ts';

interface Write {
  entry: Recorded;
  id: string;
  resource: string;
  /** The names that may stand in its URL and in what it sets. */
  mentions: Set<string>;
  /** It commutes with others of its kind to the same resource. */
  commutes: boolean;
}

const parentOf = (resource: string): string => resource.slice(0, resource.lastIndexOf('/'));
/** Such as `networks/a`. */
const fullNameOf = (resource: string): string => resource.split('/').slice(-2).join('/');

/** A number, or the write's own name, names another resource only after its collection. */
function mentionsIn(text: string, ownName: string): Set<string> {
  const plain = decodePercent(text);
  const mentions = new Set<string>();
  for (const [word] of plain.matchAll(/[\w@.-]+/g)) if (word !== ownName && /\D/.test(word)) mentions.add(word);
  for (const [, fullName = ''] of plain.matchAll(/(?<![\w@.-])(?=([\w@.-]+\/[\w@.-]+))/g)) mentions.add(fullName);
  return mentions;
}

/** The resource of an id, such as `networks/a` of `PATCH networks/a (2)`. */
export const resourceInId = (id: string): string => id.split(' ')[1] ?? '';

function writesAmong(entries: readonly Recorded[], rulesOf: RulesOf): Write[] {
  const sets = sharedSetsIn(entries, rulesOf).flatMap(({ writes }) => writes);
  const setChanges = new Map(sets.map(({ entry, changes }) => [entry, changes.map(({ item }) => item).join(' ')]));
  const resourceOf = ({ request }: Recorded): string => rulesOf(request).resourceOf(request);
  const addressable = new Set(entries.filter(({ request }) => request.method !== 'POST').map(resourceOf));
  const timesSeen = new Map<string, number>();

  return entries.flatMap((entry): Write[] => {
    const { request, phase } = entry;
    const rules = rulesOf(request);
    if (rules.isRead(request)) return [];
    const own = resourceOf(entry);
    // A POST to `instances/a/stop` is a write to `instances/a`.
    const isVerb = request.url.split('?')[0] === own && !addressable.has(own) && addressable.has(parentOf(own));
    const resource = isVerb ? parentOf(own) : own;
    const label = `${request.method} ${encodeURI(fullNameOf(resource))}`;
    const times = (timesSeen.get(`${phase} ${label}`) ?? 0) + 1;
    timesSeen.set(`${phase} ${label}`, times);
    const id = times === 1 ? label : `${label} (${times})`;
    const mentions = mentionsIn(`${request.url} ${setChanges.get(entry) ?? request.body}`, lastSegment(resource));
    return [{ entry, id, resource, mentions, commutes: setChanges.has(entry) || rules.commutes(request) }];
  });
}

/** What the writes so far have done to one resource. */
interface History {
  last?: Write;
  /** The last one that does not commute. */
  lastInOrder?: Write;
  mentions: Set<string>;
}

/** The entries, each write with its id and with the writes that it must follow. */
export function withOrder(entries: readonly Recorded[], rulesOf: RulesOf): Recorded[] {
  const histories = new Map<string, History>();
  const makersByName = new Map<string, Write>();
  const deletesByMention = new Map<string, Write[]>();
  const ordered = new Map<Recorded, Recorded>();

  for (const write of writesAmong(entries, rulesOf)) {
    const { entry, id, resource, mentions, commutes } = write;
    const history = histories.get(resource) ?? { mentions: new Set() };
    const isDelete = rulesOf(entry.request).isDelete(entry.request);
    const names = [lastSegment(resource), fullNameOf(resource)];
    const earlier = [
      commutes ? history.lastInOrder : history.last,
      ...[...mentions].map((word) => makersByName.get(word)),
      ...(isDelete ? names.flatMap((name) => deletesByMention.get(name) ?? []) : []),
    ];
    const after = new Set(earlier.flatMap((it) => (it?.entry.phase === entry.phase ? it.id : [])));
    ordered.set(entry, { ...entry, id, ...(after.size > 0 && { after: [...after].sort() }) });

    const last = history.last?.entry.request;
    const isAbsent = last === undefined || rulesOf(last).isDelete(last);
    const isMaker = isAbsent && !isDelete && !commutes && isSuccess(entry.response);
    for (const name of isMaker ? names : []) makersByName.set(name, write);
    for (const word of mentions) history.mentions.add(word);
    for (const word of isDelete ? history.mentions : []) {
      // Only the name of something that the test made can be waited for, which keeps these lists short.
      if (makersByName.has(word) && !names.includes(word)) {
        deletesByMention.set(word, [...(deletesByMention.get(word) ?? []), write]);
      }
    }
    histories.set(resource, { ...history, last: write, lastInOrder: commutes ? history.lastInOrder : write });
  }
  return entries.map((entry) => ordered.get(entry) ?? entry);
}

/** Frees writes from others. Each still follows the writes to its own resource that the other one had to follow. */
export function withoutOrder(
  entries: readonly Recorded[],
  freed: readonly [later: Recorded, earlierId: string][],
): Recorded[] {
  return entries.map((entry) => {
    const { after = [], ...rest } = entry;
    const dropped = freed.flatMap(([{ phase, id }, earlierId]) =>
      phase === entry.phase && id === entry.id ? earlierId : [],
    );
    if (dropped.length === 0) return entry;
    const inherited = entries
      .filter(({ phase, id = '' }) => phase === entry.phase && dropped.includes(id))
      .flatMap((earlier) => earlier.after ?? [])
      .filter((id) => resourceInId(id) === resourceInId(entry.id ?? ''));
    const kept = [...new Set([...after, ...inherited])].filter((id) => !dropped.includes(id));
    return kept.length > 0 ? { ...rest, after: kept.sort() } : rest;
  });
}
