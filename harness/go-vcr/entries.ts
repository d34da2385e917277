// The exchanges of a file as reads and writes, without those that a provider only retried.
import { type Exchange, isSuccess } from '../model/exchange.ts';
import type { RulesOf, TrafficRules } from '../model/traffic.ts';
import { isJsonObject, type Json, parseJson, stringAt } from '../text/json.ts';
import { partsOf, type RequestParts } from './parts.ts';

export interface Entry extends Exchange {
  /** Its place in the file. */
  index: number;
  parts: RequestParts;
  /** The same for equal requests. */
  key: string;
  isRead: boolean;
  /** Whether a provider that waits for the resource would ask again after this answer. */
  isUnsettled: boolean;
  /** The ids and names that a write's request and answer give its resource. */
  names: string[];
}

/** Such as `creating`, `pending` and `to_delete`. */
const UNSETTLED_STATUS = /^(?!running$)(\w+ing|to_\w+|in_?progress)$/i;

/** A body is a resource, or wraps one: `{ "server": { … } }`. */
function resourceFields(body: Json | undefined, keys: readonly string[]): string[] {
  const fieldsOf = (value: Json | undefined): string[] => keys.flatMap((key) => stringAt(value, key) ?? []);
  const own = fieldsOf(body);
  const values = isJsonObject(body) ? Object.values(body) : [];
  return own.length === 0 && values.length === 1 ? fieldsOf(values[0]) : own;
}

function entryOf(exchange: Exchange, index: number, rules: TrafficRules): Entry {
  const parts = partsOf(exchange.request);
  const answer = parseJson(exchange.response.body);
  const statuses = resourceFields(answer, ['status', 'state']);
  return {
    ...exchange,
    index,
    parts,
    key: JSON.stringify(parts),
    isRead: rules.isRead(exchange.request),
    isUnsettled: rules.isTransient(exchange) || statuses.some((status) => UNSETTLED_STATUS.test(status)),
    names: [answer, parts.body].flatMap((body) => resourceFields(body, ['id', 'name'])),
  };
}

export function entriesOf(exchanges: readonly Exchange[], rulesOf: RulesOf): Entry[] {
  const entries = exchanges.map((exchange, index) => entryOf(exchange, index, rulesOf(exchange.request)));
  const lastIndexes = new Map(entries.map(({ key, index }) => [key, index]));
  const wasRetried = ({ key, index, response, isUnsettled }: Entry): boolean =>
    isUnsettled && !isSuccess(response) && lastIndexes.get(key) !== index;
  return entries.filter((entry) => !wasRetried(entry));
}
