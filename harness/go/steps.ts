// Turns a traced `resource.TestCase` into steps.
import {
  type ConfigStep,
  type GoStepKeys,
  type ImportStep,
  isImportStep,
  type PlanMoment,
  type TestStep,
} from '../model/test.ts';
import { escapeRegExp } from '../text/regexp.ts';
import { planChecks, stateChecks } from './checks.ts';
import type { Position } from './code/syntax.ts';
import { Fields, type Remarks } from './fields.ts';
import { GoMap } from './language/values.ts';
import { areStrings } from './library/standard.ts';
import type { TracedTest } from './trace.ts';
import { whyInvalid } from './validation.ts';

export interface TranslatedSteps extends Remarks {
  steps: TestStep[];
}

type GoConfigStep = ConfigStep & GoStepKeys;

/** Go runs terraform among links to the package's folders. The runner does not. */
const DATA_FILE = /"(\.\/)?(test-fixtures|testdata)\//;
/** With one of these, what the step does is not known. */
const UNSUPPORTED_FIELDS = ['ConfigDirectory', 'ConfigFile', 'ConfigVariables', 'SkipFunc', 'StateStore'];

/** Drops what is empty or false, so that a step looks as it would in a suite. */
const compact = <T extends object>(step: T): T =>
  Object.fromEntries(Object.entries(step).filter(([, value]) => value && value.length !== 0)) as T;

const expectedError = (fields: Fields): RegExp | undefined =>
  fields.required('ExpectError', (value) => value instanceof RegExp);

function pinnedProviders(fields: Fields): Record<string, string> {
  const pinned: Record<string, string> = {};
  for (const [name, provider] of fields.required('ExternalProviders', (value) => value instanceof GoMap) ?? []) {
    const options = fields.nested(provider);
    const [address, constraint] = [options.text('Source'), options.text('VersionConstraint')];
    const version = /^=?\s*v?(\d+\.\d+\.\d+)$/.exec(constraint.trim())?.[1];
    if (address && !`/${address}`.endsWith(`/hashicorp/${name}`)) options.doubt(null, `the provider ${address}`);
    if (version) pinned[String(name)] = version;
    else if (constraint) options.omit(`the constraint "${constraint}" on ${name} is not carried out`);
  }
  return pinned;
}

function providersOf(fields: Fields, shared: Record<string, string>): Record<string, string> | undefined {
  const providers = { ...shared, ...pinnedProviders(fields) };
  return Object.keys(providers).length > 0 ? providers : undefined;
}

/** `moments` says which plan each field of the struct checks. */
function planChecksIn(checks: Fields, moments: Record<string, PlanMoment>): GoStepKeys['planChecks'] {
  const byMoment = Object.entries(moments).map(([name, moment]) => [
    moment,
    planChecks(checks.list(name), checks.omitCheck),
  ]);
  checks.omitTheRest();
  const present = compact(Object.fromEntries(byMoment));
  return Object.keys(present).length > 0 ? present : undefined;
}

function ignore(fields: Fields, ...names: string[]): void {
  for (const name of names) fields.take(name);
}

function configStep(fields: Fields, config: string, shared: Record<string, string>): GoConfigStep {
  const planOnly = fields.flag('PlanOnly');
  const destroy = fields.flag('Destroy');
  const expectError = expectedError(fields);
  // Go runs Check only after an apply that succeeds. In a destroy it sees the state from before, so it stays omitted.
  const check = destroy ? null : fields.take('Check');
  // Go reads these in import steps alone.
  ignore(fields, 'ResourceName', 'ImportStateVerify', 'ImportStateVerifyIgnore');
  return compact<GoConfigStep>({
    config,
    providers: providersOf(fields, shared),
    checks: planOnly || expectError ? [] : stateChecks(check, fields.omitCheck),
    planChecks: planChecksIn(fields.nested(fields.take('ConfigPlanChecks')), {
      PreApply: 'beforeApply',
      PostApplyPreRefresh: 'beforeRefresh',
      PostApplyPostRefresh: 'afterRefresh',
    }),
    expectError,
    expectNonEmptyPlan: fields.flag('ExpectNonEmptyPlan'),
    planOnly,
    destroy,
  });
}

function refreshStep(fields: Fields, { config, providers }: ConfigStep): GoConfigStep {
  const expectError = expectedError(fields);
  const check = fields.take('Check');
  // Go reads these in other kinds of step alone.
  ignore(fields, 'ResourceName', 'ImportStateKind', 'PlanOnly');
  return compact<GoConfigStep>({
    config,
    providers,
    refreshOnly: true,
    checks: expectError ? [] : stateChecks(check, fields.omitCheck),
    planChecks: planChecksIn(fields.nested(fields.take('RefreshPlanChecks')), { PostRefresh: 'afterRefresh' }),
    expectError,
    expectNonEmptyPlan: fields.flag('ExpectNonEmptyPlan'),
  });
}

/** Undefined where the import is left out. `last` is the config step before it. */
function importStep(
  fields: Fields,
  config: string,
  last: ConfigStep | undefined,
  shared: Record<string, string>,
  wrapperIgnores: readonly string[],
): (ImportStep & GoStepKeys) | undefined {
  if (fields.flag('ImportStatePersist')) fields.doubt(null, 'ImportStatePersist');
  const obstacle = ['ImportStateIdFunc', 'ImportStateKind'].find((name) => fields.take(name));
  if (obstacle || !last) {
    if (!last && !config) fields.fail('Go cannot import before any step has given a config');
    fields.omit(`an import ${obstacle ? `with ${obstacle}` : 'before any config'} is not carried out`);
    return undefined;
  }
  const hasOtherConfig = config ? config !== last.config : last.expectError !== undefined;
  if (hasOtherConfig) fields.omit('the import uses the config that was last applied, where Go uses another');
  // Go reads these in config steps alone.
  ignore(fields, 'Check', 'ExpectNonEmptyPlan', 'PlanOnly');
  const step = compact<ImportStep & GoStepKeys>({
    import: fields.text('ResourceName'),
    ignore: [...new Set([...(fields.required('ImportStateVerifyIgnore', areStrings) ?? []), ...wrapperIgnores])],
    id: fields.text('ImportStateId'),
    idPrefix: fields.text('ImportStateIdPrefix'),
    identifier: fields.text('ImportStateVerifyIdentifierAttribute'),
    // Only Google's wrapper adds attributes to ignore, and its Makefile sets TF_ACC_REFRESH_AFTER_APPLY.
    isRefreshed: wrapperIgnores.length > 0,
    expectError: expectedError(fields),
    providers: providersOf(fields, shared),
  });
  // Go finds the id only under `a.b.0`, and Terraform imports only into `a.b[0]`.
  if (/\.\d+$/.test(step.import) || (step.import?.includes('[') && !step.id)) {
    if (step.expectError) fields.doubt(null, `an expected error in an import of ${step.import}`);
    else fields.fail(`Go cannot import ${step.import}: write the index in brackets, and give ImportStateId`);
  }
  return fields.flag('ImportStateVerify') ? step : { ...step, verify: false };
}

/** Puts a fixture's name wherever the test uses the name that it asked for. */
function renamed<T>(value: T, renames: ReadonlyMap<string, string>): T {
  if (renames.size === 0 || value instanceof RegExp) return value;
  if (typeof value === 'string') {
    const names = new RegExp(`(?<![\\w-])(${[...renames.keys()].map(escapeRegExp).join('|')})(?![\\w-])`, 'g');
    return value.replace(names, (name) => renames.get(name) ?? name) as T;
  }
  if (Array.isArray(value)) return value.map((element) => renamed(element, renames)) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, renamed(inner, renames)])) as T;
}

export function translateSteps(test: TracedTest, position: Position): TranslatedSteps {
  const remarks: Remarks = { omitted: [...test.omitted], doubts: [...test.doubts] };
  const testCase = new Fields(test.testCase ?? null, position, remarks);
  const providers = pinnedProviders(testCase);
  const steps: TestStep[] = [];

  /** Undefined for a step that is left out. */
  function translateStep(fields: Fields): TestStep | undefined {
    const config = fields.text('Config');
    const last = steps.findLast((step): step is GoConfigStep => !isImportStep(step));
    for (const name of UNSUPPORTED_FIELDS) if (fields.take(name)) fields.doubt(null, name);
    if (DATA_FILE.test(config)) fields.doubt(null, "reading the Go package's files");
    if (fields.flag('ImportState')) return importStep(fields, config, last, providers, test.importIgnores);
    if (fields.flag('RefreshState')) return last && refreshStep(fields, last);
    if (!fields.flag('Query')) return configStep(fields, config, providers);
    // Its Config is a query, which changes no state and is never applied.
    fields.omit('a Query step is not carried out');
    return undefined;
  }

  for (const [index, value] of testCase.list('Steps').entries()) {
    const fields = testCase.nested(value);
    const invalidity = whyInvalid(fields, index, testCase);
    if (invalidity) fields.fail(`Go refuses step ${index + 1}: ${invalidity}`);
    const step = translateStep(fields);
    if (step === undefined) continue;
    steps.push(step);
    fields.omitTheRest();
  }
  if (test.testCase && !testCase.has('Steps')) testCase.fail('Go refuses a TestCase without steps');
  ignore(testCase, 'PreCheck');
  testCase.omitTheRest();

  if (remarks.failure) return { ...remarks, steps: [] };
  if (steps.length === 0)
    remarks.doubts.push({ position, message: 'it has no Terraform steps that can be carried out' });
  return { ...remarks, steps: renamed(steps, test.renames) };
}
