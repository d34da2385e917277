// Turns the state and plan checks of terraform-plugin-testing into those of a step.
import type { Action, AttributeRef, ConfigStep, StateCheck } from '../model/test.ts';
import type { Position } from './code/syntax.ts';
import { Closure, dereference, GoMap, type Note, Struct, Unknown, type Value } from './language/values.ts';

/** Gives `undefined` where an argument is not what it should be. */
type Translation<T> = (args: Value[]) => T | undefined;

const isString = (value: Value | undefined): value is string => typeof value === 'string';
const isExpected = (value: Value | undefined): value is string | RegExp => isString(value) || value instanceof RegExp;

/** The Go framework spells an instance `type.name.0`. */
export const addressOf = (name: string): string => name.replace(/\.(\d+)$/, '[$1]');

const refOf = (name: Value | undefined, attribute: Value | undefined): AttributeRef | undefined =>
  isString(name) && isString(attribute) ? { address: addressOf(name), attribute } : undefined;

const onAttribute =
  (rest: (args: Value[]) => object | false | undefined): Translation<StateCheck> =>
  ([name, attribute, ...args]) => {
    const [ref, expectation] = [refOf(name, attribute), rest(args)];
    return ref && expectation ? ({ ...ref, ...expectation } as StateCheck) : undefined;
  };

const equals = onAttribute(([value]) => isExpected(value) && { equals: value });
const output: Translation<StateCheck> = ([name, value = null]) =>
  isString(name) ? equals([`output.${name}`, 'value', value]) : undefined;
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
    return argsOf(check).flatMap((inner) => stateChecks(inner, omit));
  }
  const translated = translate(STATE_CHECKS, check);
  if (!translated) omit(check);
  return translated ? [translated] : [];
}

const ACTIONS_BY_CONSTANT = new Map<string, Action>([
  ['ResourceActionNoop', 'no-op'],
  ['ResourceActionCreate', 'create'],
  ['ResourceActionUpdate', 'update'],
  ['ResourceActionDestroy', 'delete'],
  ['ResourceActionReplace', 'replace'],
  ['ResourceActionDestroyBeforeCreate', 'replace'],
  ['ResourceActionCreateBeforeDestroy', 'replace'],
]);

type PlanChecks = Pick<ConfigStep, 'expectActions' | 'forbidActions'>;

const PLAN_CHECKS: Record<string, Translation<PlanChecks>> = {
  ExpectResourceAction([address, constant]) {
    const action = ACTIONS_BY_CONSTANT.get(symbolOf(constant));
    return isString(address) && action ? { expectActions: { [address]: action } } : undefined;
  },
  ExpectEmptyPlan: () => ({ forbidActions: ['create', 'update', 'replace', 'delete'] }),
  // It refuses every change that holds a delete, as a replacement does.
  ExpectNoDelete: () => ({ forbidActions: ['replace', 'delete'] }),
};

/** Adds one check of the plan that a step applies. False if it cannot be carried out. */
export function addPlanCheck(step: ConfigStep, check: Value): boolean {
  const { expectActions, forbidActions } = translate(PLAN_CHECKS, check) ?? {};
  const conflicts = Object.entries(expectActions ?? {}).some(
    ([address, action]) => (step.expectActions?.[address] ?? action) !== action,
  );
  if (conflicts) return false;
  if (expectActions) step.expectActions = { ...step.expectActions, ...expectActions };
  if (forbidActions) step.forbidActions = [...new Set([...(step.forbidActions ?? []), ...forbidActions])];
  return Boolean(expectActions ?? forbidActions);
}

/** Whether a check of the plan after a step says what the runner demands of that plan anyway. */
export const isImpliedAfterApply = (step: ConfigStep, check: Value): boolean =>
  symbolOf(check) === (step.expectNonEmptyPlan ? 'ExpectNonEmptyPlan' : 'ExpectEmptyPlan') ||
  (!step.expectNonEmptyPlan && symbolOf(check) === 'ExpectNoDelete');
