// Turns the state and plan checks of terraform-plugin-testing into those of a step.
import type { AttributeRef, PlanCheck, PlannedAction, StateCheck } from '../model/test.ts';
import type { Position } from './code/syntax.ts';
import { Closure, dereference, GoMap, type Note, Struct, Unknown, type Value } from './language/values.ts';

/** Gives `undefined` where an argument is not what it should be. */
type Translation<T> = (args: Value[]) => T | undefined;

const isString = (value: Value | undefined): value is string => typeof value === 'string';
const isExpected = (value: Value | undefined): value is string | RegExp => isString(value) || value instanceof RegExp;

/** To Go `output.NAME` is no resource, so it gets an address that nothing has. */
const refOf = (name: Value | undefined, attribute: Value | undefined): AttributeRef | undefined =>
  isString(name) && isString(attribute)
    ? { address: name.replace(/^output\./, 'a resource output.'), attribute }
    : undefined;

const onAttribute =
  (rest: (args: Value[]) => object | false | undefined): Translation<StateCheck> =>
  ([name, attribute, ...args]) => {
    const [ref, expectation] = [refOf(name, attribute), rest(args)];
    return ref && expectation ? ({ ...ref, ...expectation } as StateCheck) : undefined;
  };

const equals = onAttribute(([value]) => isExpected(value) && { equals: value });
const output: Translation<StateCheck> = ([name, value]) =>
  isString(name) && isExpected(value) ? { address: `output.${name}`, attribute: 'value', equals: value } : undefined;
const containsNested = onAttribute(
  ([map]) => map instanceof GoMap && [...map.values()].every(isExpected) && { contains: Object.fromEntries(map) },
);

const STATE_CHECKS: Record<string, Translation<StateCheck>> = {
  TestCheckResourceAttr: equals,
  TestMatchResourceAttr: equals,
  TestCheckNoResourceAttr: onAttribute(() => ({ equals: null })),
  TestCheckResourceAttrSet: onAttribute(() => ({ isSet: true })),
  TestCheckResourceAttrPair: onAttribute(([name, attribute]) => {
    const sameAs = refOf(name, attribute);
    return sameAs && { sameAs };
  }),
  TestCheckTypeSetElemAttr: onAttribute(([value]) => isString(value) && { contains: value }),
  TestCheckTypeSetElemNestedAttrs: containsNested,
  TestMatchTypeSetElemNestedAttrs: containsNested,
  TestCheckOutput: output,
  TestMatchOutput: output,
};

/** The bare name of a function or constant from outside the module. */
const symbolOf = (value: Value | undefined): string =>
  value instanceof Unknown ? (value.symbol?.replace(/.*\./, '') ?? '') : '';
const argsOf = (value: Value): Value[] => (value instanceof Unknown ? (value.args ?? []) : []);

function translate<T>(table: Record<string, Translation<T>>, check: Value): T | undefined {
  return Object.hasOwn(table, symbolOf(check)) ? table[symbolOf(check)]?.(argsOf(check)) : undefined;
}

/** Why a check is left out. */
export function omission(check: Value, step: Position): Note {
  if (check instanceof Closure)
    return { position: check.position, message: `${check.name} checks with Go code of its own` };
  const own = dereference(check);
  if (own instanceof Struct)
    return { position: own.position ?? step, message: `${own.type} checks with Go code of its own` };
  if (!(check instanceof Unknown)) return { position: step, message: 'a check is not understood' };
  const cause = argsOf(check).find((arg) => arg instanceof Unknown && !arg.symbol?.startsWith('plancheck.'));
  return cause instanceof Unknown ? { ...check.note, message: `${check.symbol}: ${cause.note.message}` } : check.note;
}

export function stateChecks(check: Value, omit: (check: Value) => void): StateCheck[] {
  if (check === null) return [];
  if (/^Compose(Aggregate)?TestCheckFunc$/.test(symbolOf(check))) {
    return argsOf(check).flatMap((inner) => {
      // Go panics at a nil among the checks.
      if (inner === null) omit(inner);
      return stateChecks(inner, omit);
    });
  }
  const translated = translate(STATE_CHECKS, check);
  if (!translated) omit(check);
  return translated ? [translated] : [];
}

const ACTIONS_BY_CONSTANT = new Map<string, PlannedAction | 'replace'>([
  ['ResourceActionNoop', 'no-op'],
  ['ResourceActionCreate', 'create'],
  ['ResourceActionRead', 'read'],
  ['ResourceActionUpdate', 'update'],
  ['ResourceActionDestroy', 'delete'],
  ['ResourceActionReplace', 'replace'],
  ['ResourceActionDestroyBeforeCreate', 'delete-then-create'],
  ['ResourceActionCreateBeforeDestroy', 'create-then-delete'],
]);

const PLAN_CHECKS: Record<string, Translation<PlanCheck>> = {
  ExpectResourceAction([address, constant]) {
    const action = ACTIONS_BY_CONSTANT.get(symbolOf(constant));
    return isString(address) && action ? { address, action } : undefined;
  },
  ExpectEmptyPlan: () => ({ isEmpty: true }),
  ExpectNonEmptyPlan: () => ({ isEmpty: false }),
  // Google's own check refuses every change that holds a delete, as a replacement does.
  ExpectNoDelete: () => ({ forbidden: ['replace', 'delete'] }),
};

export function planChecks(checks: readonly Value[], omit: (check: Value) => void): PlanCheck[] {
  return checks.flatMap((check) => {
    const translated = translate(PLAN_CHECKS, check);
    if (!translated) omit(check);
    return translated ?? [];
  });
}
