// Google Cloud as a request handler: finds the API method, and turns its result or refusal into an answer.
import { type Handler, type HttpRequest, jsonResponse } from '../../model/exchange.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../text/json.ts';
import { RawAnswer } from './api-method.ts';
import { COMPUTE_METHODS } from './compute/methods.ts';
import { ApiError, invalid, notModelled } from './errors.ts';
import { GKE_METHODS } from './gke/methods.ts';
import { projectIdOf, rememberProject } from './project-ids.ts';
import { SERVICE_METHODS } from './services/methods.ts';
import type { GoogleCloud } from './state.ts';
import { BUCKET_METHODS } from './storage/buckets.ts';
import { OBJECT_METHODS } from './storage/objects.ts';

const METHODS = [...GKE_METHODS, ...COMPUTE_METHODS, ...SERVICE_METHODS, ...BUCKET_METHODS, ...OBJECT_METHODS];

function bodyOf({ body }: HttpRequest): JsonObject {
  // The provider sends `null` for an empty message.
  const json = body.length === 0 ? null : parseJson(body);
  if (json === null || isJsonObject(json)) return json ?? {};
  throw invalid('Invalid JSON payload received. Root element must be a message.');
}

function answer(cloud: GoogleCloud, request: HttpRequest): JsonObject | RawAnswer {
  const { pathname, searchParams: query } = new URL(request.url);
  // A service account's name may come escaped. Cloud Storage decodes the names of objects itself.
  const line = `${request.method} ${pathname.replaceAll('%40', '@')}`;
  for (const method of METHODS) {
    const match = method.pattern.exec(line);
    if (!match) continue;
    const params = match.groups ?? {};
    if (params.project) {
      rememberProject(cloud, params.project);
      params.project = projectIdOf(cloud, params.project);
    }
    const body = pathname.startsWith('/upload/') ? {} : bodyOf(request);
    return method.answer({ cloud, param: (name) => params[name] ?? '', query, body, request });
  }
  throw notModelled(line);
}

export function createGoogleEmulator(cloud: GoogleCloud): Handler {
  return async (request) => {
    try {
      const result = answer(cloud, request);
      return result instanceof RawAnswer ? result.response : jsonResponse(200, result);
    } catch (error) {
      if (error instanceof ApiError) return error.response;
      throw error;
    }
  };
}
