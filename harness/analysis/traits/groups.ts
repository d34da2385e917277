// Whether a new `ConflictsWith` or `ExactlyOneOf` refuses a config that the base took. Such a config sets only fields
// that the base had, and keeps to the base's own groups.
import { parentOf } from '../../model/schema.ts';
import type { FieldChange, ResourceSide } from './rules.ts';

const withParents = (path: string): string[] => (path === '' ? [] : [path, ...withParents(parentOf(path))]);

function excludes({ source }: ResourceSide, one: string, other: string): boolean {
  const field = source.fields.get(one);
  return [field?.conflictsWith, field?.exactlyOneOf].some((group) => one !== other && group?.value.includes(other));
}

/** A conflict between two blocks holds for all that is in them. */
const wereExclusive = (old: ResourceSide, one: string, other: string): boolean =>
  withParents(one).some((a) => withParents(other).some((b) => excludes(old, a, b) || excludes(old, b, a)));

const couldSet = ({ schema }: ResourceSide, path: string): boolean => schema.get(path)?.settable === true;

export function newConflicts({ path, after, old }: FieldChange): string | undefined {
  const others = (after.conflictsWith?.value ?? []).filter((other) => other !== path && couldSet(old, other));
  const fresh = others.filter((other) => !wereExclusive(old, path, other));
  return fresh.length > 0 ? `It now conflicts with ${fresh.join(', ')}: configs that set both fail.` : undefined;
}

/** A member that the change removes is reported as that. */
function hadToSetOne(members: readonly string[], { old, now }: FieldChange): boolean {
  const isAmongMembers = (group: readonly string[]): boolean =>
    group.every((path) => members.includes(path) || !couldSet(now, path));
  return members.some((member) => {
    const { exactlyOneOf, atLeastOneOf } = old.source.fields.get(member) ?? {};
    return (
      old.schema.get(member)?.required || [exactlyOneOf, atLeastOneOf].some((it) => it && isAmongMembers(it.value))
    );
  });
}

export function brokenExactlyOneOf(change: FieldChange): string | undefined {
  const { path, after, old } = change;
  const group = after.exactlyOneOf?.value;
  if (!group) return undefined;
  const members = group.filter((member) => couldSet(old, member));
  const couldSetTwo = members.some((other) => other !== path && !wereExclusive(old, path, other));
  const failing = [!hadToSetOne(members, change) && 'none', couldSetTwo && 'several'].filter(Boolean);
  if (failing.length === 0) return undefined;
  return `Exactly one of ${group.join(', ')} must now be set: configs with ${failing.join(' or ')} of them fail.`;
}
