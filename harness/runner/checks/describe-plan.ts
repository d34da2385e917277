// What a plan would do to one resource or output, and the attributes that make it do so.
import type { PlanEntry } from '../../terraform/plan.ts';
import { flatten } from '../../terraform/state.ts';
import type { Json } from '../../text/json.ts';
import { differingPaths, showValue } from './values.ts';

const MOST_LINES = 15;

/** Both orders of a replacement are `replace`. */
export const plainAction = (action: string): string => (action.includes('-then-') ? 'replace' : action);

const isUnder = (path: string, parent: string): boolean =>
  parent === '' || path === parent || path.startsWith(`${parent}.`);

const markedIn = (marks: Json | undefined): string[] =>
  [...flatten(marks)].filter(([, value]) => value === 'true').map(([path]) => path);

export const hasUnknownValue = (entry: PlanEntry): boolean => markedIn(entry.after_unknown).length > 0;

function describeAttributes(entry: PlanEntry): string[] {
  const before = flatten(entry.before);
  const after = flatten(entry.after);
  const unknown = markedIn(entry.after_unknown);
  const sensitive = [...markedIn(entry.before_sensitive), ...markedIn(entry.after_sensitive)];
  const changed = [...new Set([...differingPaths(before, after), ...unknown])];
  const describe = (path: string): string => {
    const name = path || 'value';
    if (sensitive.some((parent) => isUnder(path, parent))) return `${name}: (sensitive)`;
    const next = unknown.some((parent) => isUnder(path, parent)) ? '(known after apply)' : showValue(after.get(path));
    return `${name}: ${showValue(before.get(path))} -> ${next}`;
  };

  const forcing = (entry.replace_paths ?? []).map((path) => path.join('.'));
  if (forcing.length === 0) return changed.map(describe);
  // In a replacement nearly everything changes, and only what forces it is news.
  return forcing.flatMap((parent) => {
    const lines = changed.filter((path) => isUnder(path, parent)).map(describe);
    return (lines.length > 0 ? lines : [parent]).map((line) => `${line} (forces replacement)`);
  });
}

/** `heading`, and under it the attributes of an update or a replacement. */
export function describeEntry(heading: string, entry: PlanEntry): string {
  const lines = ['update', 'replace'].includes(plainAction(entry.action)) ? describeAttributes(entry) : [];
  const shown = lines.slice(0, MOST_LINES);
  if (lines.length > MOST_LINES) shown.push(`and ${lines.length - MOST_LINES} more`);
  return [heading, ...shown].join('\n  ');
}
