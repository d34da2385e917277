// What a habit of the rough emulator is, and what habits share.
import type { Handler, HttpRequest, HttpResponse } from '../../model/exchange.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../text/json.ts';
import type { Dice } from './dice.ts';

/** The time in milliseconds, as `Date.now` gives it. */
export type Clock = () => number;

/** Wraps a cloud's handler in one that has the habit. */
export type Habit = (next: Handler, dice: Dice, clock: Clock) => Handler;

export const pathOf = ({ url }: HttpRequest): string => new URL(url).pathname;

/** The answer's JSON object, or an empty one where it has none. */
export function messageIn({ body }: HttpResponse): JsonObject {
  const json = parseJson(body);
  return isJsonObject(json) ? json : {};
}

/** The answer with other values in some fields. An undefined value removes its field. */
export const withFields = (response: HttpResponse, fields: Partial<JsonObject>): HttpResponse => ({
  ...response,
  body: Buffer.from(JSON.stringify({ ...messageIn(response), ...fields })),
});
