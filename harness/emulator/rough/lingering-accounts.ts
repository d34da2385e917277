// A deleted service account can still be read for some seconds, since IAM is eventually consistent.
import { type HttpResponse, isSuccess } from '../../model/exchange.ts';
import { accountIn } from './accounts.ts';
import type { Habit } from './habit.ts';

export const lingeringAccounts: Habit = (next, dice, clock) => {
  const deleted = new Map<string, { lastRead: HttpResponse; goneAt: number }>();

  return async (request) => {
    const email = accountIn(request);
    if (!email) return next(request);
    if (request.method === 'DELETE') {
      const lastRead = await next({ ...request, method: 'GET' });
      if (isSuccess(lastRead)) deleted.set(email, { lastRead, goneAt: clock() + dice.between(4000, 8000) });
    }
    const response = await next(request);
    const account = deleted.get(email);
    const lingers = account && request.method === 'GET' && response.status === 404 && clock() < account.goneAt;
    return lingers ? account.lastRead : response;
  };
};
