// Changes to Go whose effect on a schema is not known. They are listed as not judged.
import { withoutComments, withoutLayout } from '../../go/code/file.ts';
import type { ProviderSource } from '../../go/schemas/source.ts';
import { lineOf } from '../../go/schemas/traits.ts';
import type { Unjudged } from '../../model/findings.ts';
import type { UnreadCode } from '../../model/traits.ts';

const LINE_WITH_TRAIT =
  /^.*(?:\b(?:ForceNew|Default|DefaultFunc|DiffSuppressFunc|ConflictsWith|ExactlyOneOf)\s*[:=]|\.(?:ForceNew|OneOf|\w+InSlice)\(|\.RequiresReplace).*/gm;

/** The first piece that `now` has more often than `old`. */
export function firstAdded(old: readonly UnreadCode[], now: readonly UnreadCode[]): UnreadCode | undefined {
  const count = (pieces: readonly UnreadCode[], code: string): number => pieces.filter((it) => it.code === code).length;
  return now.find(({ code }) => count(now, code) > count(old, code));
}

/** The lines of a file that set a trait, but in code that no definition leads to, as in an `init` or a `ModifyPlan`. */
function strayTraitsIn(source: ProviderSource, path: string): UnreadCode[] {
  const found = source.usedCodeIn(path);
  if (!found) return [];
  const { file, used } = found;
  return [...withoutComments(file.text).matchAll(LINE_WITH_TRAIT)].flatMap(({ 0: line, index: start }) => {
    const isUsed = used.some((code) => code.start < start + line.length && start < code.end);
    return isUsed ? [] : { code: withoutLayout(line), at: lineOf({ file, start }) };
  });
}

/** The changed lines that set a trait, where it is not known for which resource. One for each file. */
export function strayChanges(base: ProviderSource, head: ProviderSource, paths: readonly string[]): Unjudged[] {
  return paths.flatMap((path) => {
    const [old, now] = [strayTraitsIn(base, path), strayTraitsIn(head, path)];
    const changed = firstAdded(old, now) ?? firstAdded(now, old);
    const reason = 'a default, ForceNew or the like changed outside the schemas that were read';
    return changed ? { reason, at: changed.at } : [];
  });
}
