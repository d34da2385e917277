// Google Cloud as a request handler: finds the route, and turns its result or refusal into an answer.
import { type Handler, type HttpRequest, jsonResponse } from '../../model/exchange.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../text/json.ts';
import type { EmulatorOptions } from '../options.ts';
import { COMPUTE_ROUTES } from './compute/routes.ts';
import { ApiError, invalid, notModelled } from './errors.ts';
import { GKE_ROUTES } from './gke/routes.ts';
import { SERVICE_ROUTES } from './services/routes.ts';
import { emptyCloud, type GoogleCloud } from './state.ts';

const ROUTES = [...GKE_ROUTES, ...COMPUTE_ROUTES, ...SERVICE_ROUTES];

function bodyOf({ body }: HttpRequest): JsonObject {
  // The provider sends `null` where it has nothing to say.
  const json = body.length === 0 ? null : parseJson(body);
  if (json === null || isJsonObject(json)) return json ?? {};
  throw invalid('Invalid JSON payload received. Root element must be a message.');
}

function answer(cloud: GoogleCloud, request: HttpRequest): JsonObject {
  const { pathname, searchParams: query } = new URL(request.url);
  // Only service accounts have a name that needs escaping.
  const line = `${request.method} ${pathname.replaceAll('%40', '@')}`;
  for (const route of ROUTES) {
    const params = route.pattern.exec(line)?.groups;
    if (params) return route.answer({ cloud, param: (name) => params[name] ?? '', query, body: bodyOf(request) });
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
