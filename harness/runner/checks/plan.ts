// Checks on what a plan would do, and the attributes that make it do so.

import type { ConfigStep } from '../../model/test.ts';
import { flatten } from '../../terraform/state.ts';
import { type Json, parseJson } from '../../text/json.ts';
import { describeAbsent, findValues, showValue } from './state.ts';

export const UNKNOWN = '(known after apply)';
const MOST_LINES = 15;

interface Change {
  actions: string[];
  before?: Json;
  after?: Json;
  after_unknown?: Json;
  before_sensitive?: Json;
  after_sensitive?: Json;
  replace_paths?: (string | number)[][];
}

interface Plan {
  resource_changes?: { address: string; change: Change }[];
  output_changes?: Record<string, Change>;
}

const isUnder = (path: string, parent: string): boolean =>
  parent === '' || path === parent || path.startsWith(`${parent}.`);

const markedIn = (marks: Json | undefined): string[] =>
  [...flatten(marks)].filter(([, value]) => value === 'true').map(([path]) => path);

function describeAttributes(change: Change): string[] {
  const [before, after] = [flatten(change.before), flatten(change.after)];
  const unknown = markedIn(change.after_unknown);
  const sensitive = [...markedIn(change.before_sensitive), ...markedIn(change.after_sensitive)];
  const forcing = (change.replace_paths ?? []).map((path) => path.join('.'));
  const changed = [...new Set([...before.keys(), ...after.keys(), ...unknown])].filter(
    (path) => before.get(path) !== after.get(path) || unknown.includes(path),
  );
  const line = (path: string): string => {
    if (sensitive.some((parent) => isUnder(path, parent))) return `${path || 'value'}: (sensitive)`;
    const next = unknown.some((parent) => isUnder(path, parent)) ? UNKNOWN : showValue(after.get(path));
    return `${path || 'value'}: ${showValue(before.get(path))} -> ${next}`;
  };
  if (forcing.length === 0) return changed.map(line);
  // In a replacement nearly everything changes, and only what forces it is news.
  return forcing.flatMap((parent) => {
    const lines = changed.filter((path) => isUnder(path, parent)).map(line);
    return (lines.length > 0 ? lines : [parent]).map((it) => `${it} (forces replacement)`);
  });
}

/** By address, from the text of `terraform show -json`. */
export function describePlan(planJson: string): Map<string, string> {
  const plan = (parseJson(planJson) ?? {}) as Plan;
  const outputs = Object.entries(plan.output_changes ?? {}).map(([name, change]) => ({
    address: `output.${name}`,
    change,
  }));
  const descriptions = new Map<string, string>();
  for (const { address, change } of [...(plan.resource_changes ?? []), ...outputs]) {
    const action = change.actions.length > 1 ? 'replace' : change.actions[0];
    if (action === 'no-op') continue;
    const lines = action === 'update' || action === 'replace' ? describeAttributes(change) : [];
    if (lines.length > MOST_LINES) lines.splice(MOST_LINES, lines.length, `and ${lines.length - MOST_LINES} more`);
    descriptions.set(address, [`${address}: ${action}`, ...lines.map((line) => `  ${line}`)].join('\n'));
  }
  return descriptions;
}

/** `planned` has the actions by address, and `values` the state before the plan. */
export function checkActions(
  { expectActions = {}, forbidActions = [] }: ConfigStep,
  planned: ReadonlyMap<string, string>,
  values: Parameters<typeof findValues>[0],
): { address: string; message: string }[] {
  const unexpected = Object.entries(expectActions).flatMap(([address, expected]) => {
    const action = planned.get(address) ?? (findValues(values, address) && 'no-op');
    if (action === undefined)
      return {
        address,
        message: `expected ${expected}, but the plan has no such address. ${describeAbsent(address, values)}`,
      };
    const actual = ['noop', 'move', 'import'].includes(action) ? 'no-op' : action;
    return actual === expected
      ? []
      : { address, message: `${address}: expected ${expected}, but the plan says ${actual}` };
  });
  const forbidden = [...planned]
    .filter(([, action]) => (forbidActions as string[]).includes(action))
    .map(([address, action]) => ({ address, message: `${address}: the plan says ${action}, which this step forbids` }));
  return [...unexpected, ...forbidden];
}
