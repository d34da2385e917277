// Checks on what a plan would do. Each gives a line for every violation.

import type { Phase } from '../../cassette/cassette.ts';
import type { Replacement } from '../../model/result.ts';
import type { Loss, PlanCheck } from '../../model/test.ts';
import type { Session } from '../../session/session.ts';
import type { PlanEntry, PlanSummary } from '../../terraform/plan.ts';
import { describeEntry, plainAction } from './describe-plan.ts';
import { listSome } from './values.ts';

export const changesAmong = (entries: readonly PlanEntry[]): PlanEntry[] =>
  entries.filter(({ action }) => action !== 'no-op');

export const describeChanges = (entries: readonly PlanEntry[]): string[] =>
  changesAmong(entries).map((entry) => describeEntry(`${entry.address}: ${plainAction(entry.action)}`, entry));

export const lossesAmong = (entries: readonly PlanEntry[]): Loss[] =>
  entries.flatMap(({ address, isOutput, action: planned, replace_paths = [] }) => {
    const action = plainAction(planned);
    if (isOutput || (action !== 'delete' && action !== 'replace')) return [];
    const forcedBy = replace_paths.map((path) => path.filter((key) => typeof key === 'string').join('.'));
    return { address, action, forcedBy: [...new Set(forcedBy)] };
  });

/** Not those that were asked for, as with `replace_triggered_by`. */
const replacementsAmong = (entries: readonly PlanEntry[], step: number): Replacement[] =>
  entries.flatMap((entry) =>
    lossesAmong([entry])
      .filter(({ forcedBy }) => forcedBy.length > 0)
      .map(({ address, forcedBy }) => ({ step, address, resource: entry.schemaName ?? '', forcedBy })),
  );

/** A function that adds a plan's replacements to the session's. Undefined where it does not ask for those of this step. */
export function replacementNoter(
  wanted: Session['replacements'],
  step: Phase,
): ((entries: readonly PlanEntry[]) => void) | undefined {
  if (step === 'destroy' || !wanted?.steps.has(step)) return undefined;
  return (entries) => wanted.found.push(...replacementsAmong(entries, step));
}

/** Whether the summary alone shows that a check holds, which saves the command that shows the whole plan. */
export function holdsInSummary(check: PlanCheck, { changes }: PlanSummary): boolean {
  if (!('address' in check)) return false;
  const ofAddress = changes.filter(({ address }) => address === check.address);
  return ofAddress.length === 1 && ofAddress[0]?.action === check.action;
}

function checkAction(
  { address, action }: Extract<PlanCheck, { address: string }>,
  entries: readonly PlanEntry[],
): string[] {
  // The object that a replacement left behind has the same address, and comes after the current one.
  const entry = entries.find((it) => it.address === address);
  if (entry === undefined) {
    const known = listSome(entries.map((it) => it.address));
    return [`${address}: expected ${action}, but the plan has no such address. It has ${known}`];
  }
  if (action === entry.action || action === plainAction(entry.action)) return [];
  const asksForOrder = action !== plainAction(action);
  const actual = asksForOrder ? entry.action : plainAction(entry.action);
  return [describeEntry(`${address}: expected ${action}, but the plan says ${actual}`, entry)];
}

function checkForbidden(forbidden: readonly string[], entries: readonly PlanEntry[]): string[] {
  return entries.flatMap((entry) => {
    const action = plainAction(entry.action);
    if (entry.isOutput || !forbidden.includes(action)) return [];
    return describeEntry(`${entry.address}: the plan says ${action}, which this step forbids`, entry);
  });
}

function checkEmptiness(isEmpty: boolean, entries: readonly PlanEntry[]): string[] {
  const changes = describeChanges(entries);
  if (isEmpty) return changes.map((change) => `expected an empty plan, but it has ${change}`);
  return changes.length === 0 ? ['expected a plan with changes, but the plan is empty'] : [];
}

export function checkPlan(checks: readonly PlanCheck[], entries: readonly PlanEntry[]): string[] {
  return checks.flatMap((check) => {
    if ('address' in check) return checkAction(check, entries);
    return 'forbidden' in check ? checkForbidden(check.forbidden, entries) : checkEmptiness(check.isEmpty, entries);
  });
}
