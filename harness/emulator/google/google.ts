// Google Cloud as a request handler: finds the API method, and turns its result or refusal into an answer.
import { type Handler, type HttpRequest, jsonResponse } from '../../model/exchange.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../text/json.ts';
import type { EmulatorOptions } from '../options.ts';
import { COMPUTE_METHODS } from './compute/methods.ts';
import { ApiError, invalid, notModelled } from './errors.ts';
import { GKE_METHODS } from './gke/methods.ts';
import { SERVICE_METHODS } from './services/methods.ts';
import { emptyCloud, type GoogleCloud } from './state.ts';

const METHODS = [...GKE_METHODS, ...COMPUTE_METHODS, ...SERVICE_METHODS];

function bodyOf({ body }: HttpRequest): JsonObject {
  // The provider sends `null` for an empty message.
  const json = body.length === 0 ? null : parseJson(body);
  if (json === null || isJsonObject(json)) return json ?? {};
  throw invalid('Invalid JSON payload received. Root element must be a message.');
}

function answer(cloud: GoogleCloud, request: HttpRequest): JsonObject {
  const { pathname, searchParams: query } = new URL(request.url);
  // Only service accounts have a name that needs escaping.
  const line = `${request.method} ${pathname.replaceAll('%40', '@')}`;
  for (const method of METHODS) {
    const params = method.pattern.exec(line)?.groups;
    if (params) return method.answer({ cloud, param: (name) => params[name] ?? '', query, body: bodyOf(request) });
  }
  throw notModelled(line);
}

export function createGoogleEmulator(options: EmulatorOptions): Handler {
  const cloud = emptyCloud(options);
  return async (request) => {
    try {
      return jsonResponse(200, answer(cloud, request));
    } catch (error) {
      if (error instanceof ApiError) return error.response;
      throw error;
    }
  };
}
