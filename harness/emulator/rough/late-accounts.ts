// The first reads of a new service account may not find it. The provider polls until they do.
import { isSuccess } from '../../model/exchange.ts';
import { notFound } from '../google/errors.ts';
import { textAt } from '../google/fields.ts';
import { accountIn, createsAccount } from './accounts.ts';
import { type Habit, messageIn } from './habit.ts';

const LATE_SHARE = 0.5;
/** A read that comes later than this is no part of the provider's polling, and would take a 404 for a deletion. */
const LONGEST_DELAY_MS = 3000;

export const lateAccounts: Habit = (next, dice, clock) => {
  const late = new Map<string, { missesLeft: number; foundAt: number }>();

  return async (request) => {
    const response = await next(request);
    if (createsAccount(request) && isSuccess(response) && dice.chance(LATE_SHARE)) {
      const delay = { missesLeft: dice.between(1, 2), foundAt: clock() + LONGEST_DELAY_MS };
      late.set(textAt(messageIn(response), 'email'), delay);
    }
    const email = request.method === 'GET' && accountIn(request);
    const delay = email && late.get(email);
    if (!delay || delay.missesLeft === 0 || clock() >= delay.foundAt) return response;
    delay.missesLeft -= 1;
    return notFound(`Service account ${email} does not exist.`).response;
  };
};
