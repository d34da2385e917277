// Turns a traced `resource.TestCase` into steps. Every field is either carried out, noted as omitted, or a doubt.

import { type ConfigStep, type ImportStep, isImportStep, type Step } from '../model/test.ts';
import { escapeRegExp } from '../text/regexp.ts';
import { addPlanCheck, addressOf, isImpliedAfterApply, omission, stateChecks } from './checks.ts';
import type { Position } from './code/syntax.ts';
import { GoMap, type Note, Struct, Unknown, type Value } from './language/values.ts';
import { areStrings } from './library/standard.ts';
import type { TracedTest } from './trace.ts';

export interface Translation {
  steps: Step[];
  omitted: Note[];
  /** With any of these the steps are a guess, and must not be run. */
  doubts: Note[];
}

/** Go runs terraform among links to the package's folders. The runner does not. */
const DATA_FILE = /"(\.\/)?(test-fixtures|testdata)\//;

/** Hands out the fields of a struct, and knows which were never asked for. */
class Fields {
  readonly position: Position;
  readonly #left: Map<string, Value>;
  readonly #result: Translation;

  constructor(value: Value, outer: Position, result: Translation) {
    const struct = value instanceof Struct ? value : undefined;
    this.position = struct?.position ?? outer;
    this.#left = new Map(struct?.fields);
    this.#result = result;
    if (!struct && value !== null) this.doubt(value, 'a step');
  }

  take(name: string): Value {
    const value = this.#left.get(name) ?? null;
    this.#left.delete(name);
    return value;
  }

  /** A field that decides what the step does, so that it cannot be left out. */
  required<T extends Value>(name: string, is: (value: Value) => value is T): T | undefined {
    const value = this.take(name);
    if (is(value)) return value;
    if (value !== null) this.doubt(value, name);
    return undefined;
  }

  text = (name: string): string => this.required(name, (value) => typeof value === 'string') ?? '';
  flag = (name: string): boolean => this.required(name, (value) => typeof value === 'boolean') ?? false;
  list = (name: string): Value[] => this.required(name, (value) => Array.isArray(value)) ?? [];
  nested = (value: Value): Fields => new Fields(value, this.position, this.#result);
  omitCheck = (check: Value): void => void this.#result.omitted.push(omission(check, this.position));

  doubt(value: Value, what: string): void {
    const note = { position: this.position, message: `${what} is not supported` };
    this.#result.doubts.push(value instanceof Unknown ? value.note : note);
  }

  omit(message: string): void {
    this.#result.omitted.push({ position: this.position, message });
  }

  omitTheRest(): void {
    for (const [name, value] of this.#left) if (value) this.omit(`${name} is not carried out`);
  }
}

/** Drops what is empty or false, so that a step looks as it would in a suite. */
const compact = <T extends object>(step: T): T =>
  Object.fromEntries(Object.entries(step).filter(([, value]) => value && value.length !== 0)) as T;

const expectedError = (fields: Fields): RegExp | undefined =>
  fields.required('ExpectError', (value) => value instanceof RegExp);

function pinnedProviders(fields: Fields): Record<string, string> {
  const pinned: Record<string, string> = {};
  for (const [name, provider] of fields.required('ExternalProviders', (value) => value instanceof GoMap) ?? []) {
    const options = fields.nested(provider);
    const [source, constraint] = [options.text('Source'), options.text('VersionConstraint')];
    const version = /^=?\s*v?(\d+\.\d+\.\d+)$/.exec(constraint.trim())?.[1];
    if (source && !`/${source}`.endsWith(`/hashicorp/${name}`)) options.doubt(null, `the provider ${source}`);
    if (version) pinned[String(name)] = version;
    else if (constraint) options.omit(`the constraint "${constraint}" on ${name} is not carried out`);
  }
  return pinned;
}

function addPlanChecks(step: ConfigStep, checks: Fields): void {
  for (const check of checks.list('PreApply')) if (!addPlanCheck(step, check)) checks.omitCheck(check);
  for (const check of checks.list('PostApplyPostRefresh'))
    if (!isImpliedAfterApply(step, check)) checks.omitCheck(check);
  checks.omitTheRest();
}

function providersOf(fields: Fields, shared: Record<string, string>): Record<string, string> | undefined {
  const providers = { ...shared, ...pinnedProviders(fields) };
  return Object.keys(providers).length > 0 ? providers : undefined;
}

function configStep(fields: Fields, config: string, shared: Record<string, string>): ConfigStep {
  const planOnly = fields.flag('PlanOnly');
  const destroy = fields.flag('Destroy');
  const expectError = expectedError(fields);
  // Go runs Check only after an apply that succeeds. In a destroy it sees the state from before, so it stays omitted.
  const check = destroy ? null : fields.take('Check');
  const step = compact<ConfigStep>({
    config,
    providers: providersOf(fields, shared),
    checks: planOnly || expectError ? [] : stateChecks(check, fields.omitCheck),
    expectError,
    expectNonEmptyPlan: fields.flag('ExpectNonEmptyPlan'),
    planOnly,
    destroy,
  });
  addPlanChecks(step, fields.nested(fields.take('ConfigPlanChecks')));
  // Go reads these in import steps alone.
  for (const name of ['ResourceName', 'ImportStateVerify', 'ImportStateVerifyIgnore']) fields.take(name);
  return step;
}

function importStep(fields: Fields, config: string, last: ConfigStep | undefined, ignores: string[]): ImportStep[] {
  const obstacle = ['ImportStateIdFunc', 'ImportStateKind'].find((name) => fields.take(name));
  if (fields.flag('ImportStatePersist')) fields.doubt(null, 'ImportStatePersist');
  if (obstacle || !last) {
    fields.omit(`an import ${obstacle ? `with ${obstacle}` : 'before any config'} is not carried out`);
    return [];
  }
  if (config && config !== last.config) fields.omit('the import uses the config of the step before, not its own');
  // Go reads these in config steps alone.
  for (const name of ['Check', 'ExpectNonEmptyPlan', 'PlanOnly']) fields.take(name);
  const step = compact<ImportStep>({
    import: addressOf(fields.text('ResourceName')),
    ignore: [...new Set([...(fields.required('ImportStateVerifyIgnore', areStrings) ?? []), ...ignores])],
    id: fields.text('ImportStateId'),
    idPrefix: fields.text('ImportStateIdPrefix'),
    expectError: expectedError(fields),
  });
  if (!step.import) fields.doubt(null, 'an import without ResourceName');
  return [fields.flag('ImportStateVerify') ? step : { ...step, verify: false }];
}

/** A refresh followed by a plan is what planning the last config again does. */
function refreshStep(fields: Fields, last: ConfigStep): ConfigStep {
  const mayDiffer = fields.flag('ExpectNonEmptyPlan');
  for (const name of ['ResourceName', 'ImportStateKind']) fields.take(name);
  const { config, providers, expectNonEmptyPlan } = last;
  return compact({ config, providers, planOnly: true, expectNonEmptyPlan: mayDiffer && expectNonEmptyPlan });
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

export function translateSteps(test: TracedTest, position: Position): Translation {
  const result: Translation = { steps: [], omitted: [...test.omitted], doubts: [...test.doubts] };
  const testCase = new Fields(test.testCase ?? null, position, result);
  const providers = pinnedProviders(testCase);
  for (const value of testCase.list('Steps')) {
    const fields = testCase.nested(value);
    const config = fields.text('Config');
    const last = result.steps.findLast((step): step is ConfigStep => !isImportStep(step) && !step.expectError);
    for (const name of ['ConfigDirectory', 'ConfigFile', 'ConfigVariables', 'SkipFunc']) {
      if (fields.take(name)) fields.doubt(null, name);
    }
    if (DATA_FILE.test(config)) fields.doubt(null, "reading the Go package's files");
    if (fields.flag('ImportState')) {
      const steps = importStep(fields, config, last, test.importIgnores);
      if (steps.length === 0) continue;
      result.steps.push(
        ...steps.map((step) => ({ ...step, ...compact({ providers: providersOf(fields, providers) }) })),
      );
    } else if (fields.flag('RefreshState') && last) result.steps.push(refreshStep(fields, last));
    else if (config) result.steps.push(configStep(fields, config, providers));
    else fields.doubt(null, 'a step without a config');
    fields.omitTheRest();
  }
  testCase.take('PreCheck');
  testCase.omitTheRest();
  if (result.steps.length === 0) result.doubts.push({ position, message: 'it has no Terraform steps' });
  return { ...result, steps: renamed(result.steps, test.renames) };
}
