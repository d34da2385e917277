// A tag key or value that does not exist answers 403, not 404 (Config Connector's recorded traffic).
import { jsonResponse } from '../../model/exchange.ts';
import { type Habit, pathOf } from './habit.ts';

export const forbiddenTags: Habit = (next) => async (request) => {
  const response = await next(request);
  const name = /^\/v3\/(tag(?:Keys|Values)\/[^/:]+)$/.exec(pathOf(request))?.[1];
  if (!name || response.status !== 404) return response;
  const message = `Permission denied on resource '${name}' (or it may not exist).`;
  return jsonResponse(403, { error: { code: 403, message, status: 'PERMISSION_DENIED' } });
};
