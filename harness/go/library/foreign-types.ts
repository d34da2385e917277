// The types from outside the module whose zero values and fields tests rely on. Any other is opaque.
import { BOOL, FUNC, type GoType, OPAQUE, pointerType, STRING, sliceType } from '../language/types.ts';
import { BUFFER_TYPES } from './standard.ts';

/** `fields` has pairs of a type and the names that have it. */
export function foreignStruct(name: string, ...fields: [GoType, string[]][]): GoType {
  const list = fields.flatMap(([type, names]) => names.map((field) => ({ name: field, type })));
  return { kind: 'struct', name, isForeign: true, fields: () => list };
}

const CHECK_FUNC: GoType = { kind: 'func', name: 'resource.TestCheckFunc' };
const PLAN_CHECK: GoType = { kind: 'interface', name: 'plancheck.PlanCheck' };
const STATE_CHECK: GoType = { kind: 'interface', name: 'statecheck.StateCheck' };
const PROVIDER = foreignStruct('resource.ExternalProvider', [STRING, ['Source', 'VersionConstraint']]);
const PROVIDERS: GoType = { kind: 'map', name: '', key: () => STRING, element: () => PROVIDER };

const PLAN_CHECKS = foreignStruct('resource.ConfigPlanChecks', [
  sliceType(PLAN_CHECK),
  ['PreApply', 'PostApplyPreRefresh', 'PostApplyPostRefresh'],
]);

const TEST_STEP = foreignStruct(
  'resource.TestStep',
  [STRING, ['Config', 'ResourceName', 'ImportStateId', 'ImportStateIdPrefix', 'ImportStateVerifyIdentifierAttribute']],
  [BOOL, ['Destroy', 'ExpectNonEmptyPlan', 'PlanOnly', 'RefreshState', 'Query', 'PreventPostDestroyRefresh']],
  [BOOL, ['ImportState', 'ImportStateVerify', 'ImportStatePersist']],
  [sliceType(STRING), ['ImportStateVerifyIgnore', 'Taint']],
  [FUNC, ['PreConfig', 'SkipFunc', 'ImportStateIdFunc', 'ImportStateCheck', 'ConfigDirectory', 'ConfigFile']],
  [CHECK_FUNC, ['Check']],
  [pointerType(OPAQUE), ['ExpectError']],
  [PLAN_CHECKS, ['ConfigPlanChecks']],
  [sliceType(STATE_CHECK), ['ConfigStateChecks']],
  [PROVIDERS, ['ExternalProviders']],
);

const TEST_CASE = foreignStruct(
  'resource.TestCase',
  [sliceType(TEST_STEP), ['Steps']],
  [FUNC, ['PreCheck', 'ErrorCheck']],
  [CHECK_FUNC, ['CheckDestroy']],
  [PROVIDERS, ['ExternalProviders']],
);

export const FOREIGN_TYPES: ReadonlyMap<string, GoType> = new Map(
  [
    ...[CHECK_FUNC, PLAN_CHECK, STATE_CHECK, PROVIDER, PLAN_CHECKS, TEST_STEP, TEST_CASE],
    ...['testing.T', ...BUFFER_TYPES].map((name) => foreignStruct(name)),
  ].map((type) => [type.name, type]),
);
