// The rough emulator: the tame one inside the habits and chance faults of a real cloud.
import type { Handler } from '../../model/exchange.ts';
import { chanceFaults } from './chance-faults.ts';
import { createDice } from './dice.ts';
import { expiringTokens } from './expiring-tokens.ts';
import { forbiddenTags } from './forbidden-tags.ts';
import type { Clock, Habit } from './habit.ts';
import { lateAccounts } from './late-accounts.ts';
import { lingeringAccounts } from './lingering-accounts.ts';
import { reconciling } from './reconciling.ts';
import { slowOperations } from './slow-operations.ts';

/** From the innermost to the outermost. Tokens come last, so that no chance fault strikes a request for one. */
const HABITS: Record<string, Habit> = {
  forbiddenTags,
  lingeringAccounts,
  lateAccounts,
  slowOperations,
  reconciling,
  chanceFaults,
  expiringTokens,
};

export function roughen(tame: Handler, seed: string, clock: Clock = Date.now): Handler {
  let handler = tame;
  for (const [name, habit] of Object.entries(HABITS)) {
    // Each habit has dice of its own, so that the choices of one do not shift those of another.
    handler = habit(handler, createDice(`${seed}/${name}`), clock);
  }
  return handler;
}
