// By chance, a request gets 429 or 5xx and is not done, or it is done and its answer is lost behind a 503.
import type { HttpRequest, HttpResponse } from '../../model/exchange.ts';
import { type Habit, pathOf } from './habit.ts';
import { isRepeatable } from './repeatable.ts';
import { TRANSIENT_ERRORS, transientResponse, UNAVAILABLE } from './transient-errors.ts';

const REFUSED_SHARE = 0.03;
const LOST_SHARE = 0.015;
/** Some clients give up after a few attempts. */
const MOST_FAULTS_IN_A_ROW = 2;

export const chanceFaults: Habit = (next, dice) => {
  const faultsInARow = new Map<string, number>();

  async function faultFor(request: HttpRequest): Promise<HttpResponse | undefined> {
    if (dice.chance(REFUSED_SHARE)) {
      const error = TRANSIENT_ERRORS[dice.between(0, TRANSIENT_ERRORS.length - 1)] ?? UNAVAILABLE;
      return transientResponse(request, error);
    }
    if (!isRepeatable(request) || !dice.chance(LOST_SHARE)) return undefined;
    await next(request);
    return transientResponse(request, UNAVAILABLE);
  }

  return async (request) => {
    // A provider may not retry a request for a token.
    if (/\/oauth2\/(v2\.0\/)?token$/.test(pathOf(request))) return next(request);
    const key = `${request.method} ${request.url}`;
    const faults = faultsInARow.get(key) ?? 0;
    const fault = faults < MOST_FAULTS_IN_A_ROW ? await faultFor(request) : undefined;
    if (fault) {
      faultsInARow.set(key, faults + 1);
      return fault;
    }
    faultsInARow.delete(key);
    return next(request);
  };
};
