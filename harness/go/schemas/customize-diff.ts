// Finds the replacements that the `CustomizeDiff` of an SDK resource may ask for. It runs only in a plan, so it is read as text.
import type { SourceLine } from '../../model/findings.ts';
import type { UnreadCode } from '../../model/traits.ts';
import { type Code, textOf, withoutComments, withoutLayout } from '../code/file.ts';
import { Closure, Unknown, type Value, withoutType } from '../language/values.ts';
import type { UsedCode } from './reach.ts';
import { callIn, describe, lineOf } from './traits.ts';

/** The groups are a key that is spelt out, and a variable that holds one. */
const FORCE_NEW_CALL = /\.ForceNew\(\s*(?:(?:fmt\.Sprintf\()?"([^"]+)"[,)]|(\w+)\))?/g;

/** Either a key, or the code that may force a key which is not known. */
export type Forcing = { key: string; at: SourceLine } | UnreadCode;

function forcingsInClosure(closure: Closure, reach: UsedCode): Forcing[] {
  const pieces = reach.from([closure.code]);
  function keyIn(piece: Code, [, spelt, variable = '']: RegExpMatchArray): Value {
    const captured = piece === closure.code ? closure.scope.variable(variable)?.value : undefined;
    return spelt ?? withoutType(captured ?? null);
  }
  return pieces.flatMap((piece) =>
    [...withoutComments(textOf(piece)).matchAll(FORCE_NEW_CALL)].map((call) => {
      const key = keyIn(piece, call);
      const at = lineOf({ file: piece.file, start: piece.start + call.index });
      if (typeof key === 'string') return { key, at };
      const variables = reach.usedBy(piece).filter(({ keyword }) => keyword !== 'func');
      return { code: describe(closure) + withoutLayout([piece, ...variables].map(textOf).join('\n')), at };
    }),
  );
}

export function forcingsIn(customizer: Value, at: SourceLine, reach: UsedCode): Forcing[] {
  if (customizer instanceof Closure) return forcingsInClosure(customizer, reach);
  if (!(customizer instanceof Unknown)) return [];
  const { name, args } = callIn(customizer);
  const [key] = args;
  const forcesItsKey = name.startsWith('customdiff.ForceNewIf');
  if (forcesItsKey && typeof key === 'string') return [{ key, at }];
  if (forcesItsKey || !name.startsWith('customdiff.')) return [{ code: describe(customizer), at }];
  return args.flatMap((arg) => forcingsIn(arg, at, reach));
}
