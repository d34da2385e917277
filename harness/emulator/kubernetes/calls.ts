// The emulator's own requests to an API server.
import type { Handler } from '../../model/exchange.ts';
import { type Json, type JsonObject, parseJson } from '../../text/json.ts';

/** A PATCH is a merge patch. */
export type Call = (method: string, path: string, body?: JsonObject) => Promise<Json | undefined>;

export const callerOf =
  (send: Handler): Call =>
  async (method, path, json) => {
    const body = Buffer.from(json === undefined ? '' : JSON.stringify(json));
    const headers = { 'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json' };
    return parseJson((await send({ method, url: `https://localhost${path}`, headers, body })).body);
  };
