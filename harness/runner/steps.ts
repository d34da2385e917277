// Carries out one step: its Terraform commands, and its checks between them.
import { join } from 'node:path';
import { cloudOfProvider } from '../clouds/clouds.ts';
import { TestFailure } from '../model/errors.ts';
import { type ConfigStep, type ImportStep, isImportStep, type Step } from '../model/test.ts';
import { addressOf, readState, valuesByAddress, writeState } from '../terraform/state.ts';
import type { JsonObject } from '../text/json.ts';
import { checkImport } from './checks/import.ts';
import { checkActions, describePlan, UNKNOWN } from './checks/plan.ts';
import { checkRequests } from './checks/requests.ts';
import { checkState, describeAbsent, findValues } from './checks/state.ts';
import { TerraformRefusal } from './commands.ts';
import { withGenerated } from './generated.ts';
import type { Workspace } from './workspace.ts';

const PLAN_FILE = '.terraform.tfvcr-plan';
const IMPORT_STATE_FILE = '.terraform.tfvcr-import';
const QUIETLY = ['-json', '-lock=false'];
/** Answers that tfvcr made up because it could not do its job. They say nothing about the provider or the cloud. */
const OWN_ERROR = /\btfvcr(: the request to | emulator does not model )/;
const CHANGING_FUNCTION = /\b(uuid|timestamp|bcrypt)\(/;

function failOn(violations: readonly string[], heading: string): void {
  if (violations.length === 0) return;
  throw new TestFailure('check', [heading, ...violations].join('\n').replaceAll('\n', '\n  '));
}

async function describeSavedPlan(workspace: Workspace): Promise<Map<string, string>> {
  return describePlan((await workspace.terraform('show', '-json', PLAN_FILE)).stdout);
}

/** Saves a plan. True where it has changes. */
async function plan(workspace: Workspace, step: ConfigStep): Promise<boolean> {
  const flags = step.destroy ? ['-destroy'] : [];
  const { actions, exitCode } = await workspace.terraform(
    'plan',
    ...QUIETLY,
    '-detailed-exitcode',
    `-out=${PLAN_FILE}`,
    ...flags,
  );
  const violations = checkActions(step, actions, valuesByAddress(workspace.state));
  const reasons = violations.length > 0 ? await describeSavedPlan(workspace) : undefined;
  failOn(
    violations.map(({ address, message }) => message + (reasons?.get(address)?.replace(/^.*/, '') ?? '')),
    'the plan is not as expected:',
  );
  return exitCode === 2;
}

async function checkEmptiness(workspace: Workspace, step: ConfigStep, hasChanges: boolean): Promise<void> {
  const namesAChange = step.planOnly && Object.values(step.expectActions ?? {}).some((action) => action !== 'no-op');
  const expectsChanges = step.expectNonEmptyPlan ?? namesAChange;
  if (expectsChanges && !hasChanges)
    throw new TestFailure('check', 'expected a plan with changes, but the plan is empty');
  if (expectsChanges || !hasChanges) return;
  const changes = [...(await describeSavedPlan(workspace)).values()].join('\n');
  const heading = step.planOnly ? 'the plan is not empty:' : 'the plan after the apply is not empty:';
  const message = `${heading}\n${changes || 'a resource moves, or is imported'}`.replaceAll('\n', '\n  ');
  const cause = changes.includes(UNKNOWN) && CHANGING_FUNCTION.exec(step.config ?? '')?.[1];
  if (!cause) throw new TestFailure('check', message);
  throw new TestFailure('nondeterministic', `${message}\n${cause}() gives another value in every run.`);
}

function checkOutcome(workspace: Workspace, step: ConfigStep): void {
  const { recorder } = workspace.options;
  const sent = recorder.sent.filter(({ phase }) => phase === recorder.phase).map(({ request }) => request);
  const redact = (text: string): string => recorder.scrubber.redact(text);
  failOn(checkRequests(step.expectRequests ?? [], sent, redact), 'the requests are not as expected:');
  failOn(checkState(step, valuesByAddress(workspace.state)), 'the state is not as expected:');
}

async function apply(
  workspace: Workspace,
  step: ConfigStep,
  isPlanned: boolean,
  generated?: JsonObject[],
): Promise<void> {
  if (generated) {
    const { settings } = workspace.options;
    const { flavor } = await settings.programs.terraform(settings.terraform);
    const registry = flavor === 'opentofu' ? 'registry.opentofu.org' : 'registry.terraform.io';
    writeState(workspace.stateFile, withGenerated(workspace.state, generated, registry));
  }
  const what = isPlanned && !generated ? [PLAN_FILE] : ['-auto-approve', ...(step.destroy ? ['-destroy'] : [])];
  await workspace.terraform('apply', ...QUIETLY, '-backup=-', ...what);
}

async function runConfigStep(workspace: Workspace, step: ConfigStep, generated?: JsonObject[]): Promise<void> {
  await workspace.load(step);
  const checksThePlan = Boolean(step.planOnly || step.expectActions || step.forbidActions);
  const hasChanges = checksThePlan && (await plan(workspace, step));
  if (step.planOnly) {
    if (!step.expectError) await checkEmptiness(workspace, step, hasChanges);
    return checkOutcome(workspace, step);
  }
  await apply(workspace, step, checksThePlan, generated);
  workspace.options.recorder.checkPhase();
  checkOutcome(workspace, step);
  await checkEmptiness(workspace, step, await plan(workspace, { destroy: step.destroy }));
}

async function runImportStep(workspace: Workspace, step: ImportStep): Promise<void> {
  const { state } = workspace;
  const values = valuesByAddress(state);
  const applied = findValues(values, step.import);
  const address = [...values].find(([, attributes]) => attributes === applied)?.[0] ?? step.import;
  if (applied === undefined && (step.id === undefined || step.verify !== false)) {
    throw new TestFailure('check', `cannot import: ${describeAbsent(address, values)}`);
  }
  const others = state.resources.map((resource) => ({
    ...resource,
    instances: resource.instances.filter((instance) => addressOf(resource, instance) !== address),
  }));
  const file = join(workspace.layout.cwd, IMPORT_STATE_FILE);
  writeState(file, { ...state, resources: others.filter(({ instances }) => instances.length > 0) });
  const id = (step.idPrefix ?? '') + (step.id ?? applied?.id);
  await workspace.terraform(
    'import',
    '-no-color',
    '-lock=false',
    '-backup=-',
    `-state=${IMPORT_STATE_FILE}`,
    '--',
    address,
    id,
  );
  if (step.verify === false) return;
  const ignored = [
    ...(step.ignore ?? []),
    ...(cloudOfProvider(workspace.options.test.provider)?.ignoredOnImport ?? []),
  ];
  const imported = valuesByAddress(readState(file)).get(address);
  const differences = () => checkImport(valuesByAddress(workspace.state).get(address) ?? {}, imported ?? {}, ignored);
  // An apply can leave a computed value stale, which is why the provider's own CI refreshes before it compares.
  if (differences().length > 0)
    await workspace.terraform('apply', ...QUIETLY, '-backup=-', '-refresh-only', '-auto-approve');
  failOn(differences(), `${address} differs after an import of ${id}:`);
}

/** `generated` is the recorded state of the step's random resources. */
export async function runStep(workspace: Workspace, step: Step, generated?: JsonObject[]): Promise<void> {
  const { expectError } = step;
  try {
    await (isImportStep(step) ? runImportStep(workspace, step) : runConfigStep(workspace, step, generated));
  } catch (error) {
    if (!expectError || !(error instanceof TerraformRefusal)) throw error;
    const said = error.errors.map(({ text }) => text).join('\n');
    // Terraform wraps the lines of some messages.
    const unwrapped = said.replace(/\s+/g, ' ');
    if (OWN_ERROR.test(unwrapped)) {
      throw new TestFailure('terraform', `an error of tfvcr's own cannot satisfy expectError: ${error.message}`);
    }
    if (![said, unwrapped].some((text) => text.search(expectError) >= 0)) {
      throw new TestFailure('check', `expected an error that matches ${expectError}, but ${error.message}`);
    }
    if (isImportStep(step)) return;
    if (step.expectActions && error.command !== 'apply') {
      throw new TestFailure('check', `expectActions could not be checked, because ${error.message}`);
    }
    return checkOutcome(workspace, step);
  }
  if (expectError)
    throw new TestFailure('check', `expected an error that matches ${expectError}, but the step succeeded`);
}
