// GA and beta have tests of the same names. So with several providers' checkouts, each is a part of the run with its
// own cassettes, and its results are named after it: `google-beta/container/TestAccNodePool`.
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { UsageError } from '../../model/errors.ts';
import type { Scope, TestResult } from '../../model/result.ts';
import type { TestId } from '../../model/test-id.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { pathFrom } from '../../text/paths.ts';
import type { Checkout } from '../build/plan.ts';
import type { Caller } from '../caller.ts';
import { loadTests } from '../load-tests.ts';
import { type RunOptions, settingsOf } from '../settings.ts';
import { type ChosenTests, chooseTests, type Selection } from './scope.ts';

export interface RunPart extends ChosenTests {
  /** Absent for the project's own tests. */
  provider?: string;
  settings: RunSettings;
}

const serviceIn = ({ provider }: RunPart, service: string): string => (provider ? `${provider}/${service}` : service);

export const idIn = (part: RunPart, { service, name }: TestId): TestId => ({ service: serviceIn(part, service), name });

export function resultIn(part: RunPart, test: TestResult): TestResult {
  const renamed = { ...test, ...idIn(part, test) };
  if (!test.attempts) return renamed;
  const { replay, recording } = test.attempts;
  return { ...renamed, attempts: { replay: resultIn(part, replay), recording: resultIn(part, recording) } };
}

/** The folder that a run in the checkout itself would use or, under VCR_PATH, one that is named after the provider. */
function cassettesOf({ name, change }: Checkout, options: RunOptions, { root, env }: Caller): string {
  const shared = options.cassettes ?? env.VCR_PATH?.trim();
  return shared ? `${shared.replace(/\/+$/, '')}/${name}` : pathFrom(root, join(change.repository.folder, 'cassettes'));
}

function isIn({ change }: Checkout, file: string, root: string): boolean {
  const path = resolve(root, file);
  return existsSync(path) && (realpathSync(path) + sep).startsWith(change.repository.folder + sep);
}

/** `settings` are those of `options`. */
export async function chooseParts(
  selection: Selection,
  checkouts: readonly Checkout[],
  options: RunOptions,
  settings: RunSettings,
  caller: Caller,
): Promise<RunPart[]> {
  if (checkouts.length < 2) return [{ ...(await chooseTests(selection, settings)), settings }];
  const { files, grep } = selection;
  const { root, programs } = settings;
  const ownerOf = (file: string): Checkout | undefined => checkouts.find((checkout) => isIn(checkout, file, root));
  // Where nothing differs at all every test runs, as it does with one repository.
  const isAnyChanged = checkouts.some(({ change }) => change.paths.length > 0);
  const parts: RunPart[] = [];

  for (const checkout of checkouts) {
    const { name, change } = checkout;
    const ownFiles = files.filter((file) => ownerOf(file) === checkout);
    const isWanted = files.length > 0 ? ownFiles.length > 0 : change.paths.length > 0 || !isAnyChanged;
    if (!isWanted) continue;
    const cassettes = cassettesOf(checkout, options, caller);
    const ownSettings = { ...(await settingsOf({ ...options, cassettes }, caller)), programs };
    const own = { files: ownFiles, grep: undefined, repository: change.repository, changes: [change], goOnly: true };
    parts.push({ ...(await chooseTests(own, ownSettings)), provider: name, settings: ownSettings });
  }

  const otherFiles = files.filter((file) => !ownerOf(file));
  if (files.length > 0 ? otherFiles.length > 0 : (await loadTests([], root)).length > 0) {
    const own = { ...selection, files: otherFiles, grep: undefined, repository: undefined };
    const { tests, scope } = await chooseTests(own, settings);
    // Each checkout's own part says whether its code was run.
    parts.push({ tests, scope: { ...scope, unbuiltProvider: undefined }, settings });
  }
  return grep ? narrow(parts, grep) : parts;
}

/** A pattern may well match in one provider only. */
function narrow(parts: RunPart[], grep: RegExp): RunPart[] {
  if (parts.every(({ tests }) => tests.length === 0)) return parts;
  const matching = parts
    .map((part) => ({ ...part, tests: part.tests.filter(({ name }) => grep.test(name)) }))
    .filter(({ tests }) => tests.length > 0);
  if (matching.length === 0) throw new UsageError(`no test of the affected services matches --grep ${grep.source}.`);
  return matching;
}

export function scopeOf(parts: readonly RunPart[]): Scope {
  const [first] = parts;
  if (first && parts.length === 1 && !first.provider) return first.scope;
  const servicesOf = (pick: (scope: Scope) => string[] | undefined): string[] =>
    parts.flatMap((part) => (pick(part.scope) ?? []).map((service) => serviceIn(part, service)));
  const everything = parts.find(({ scope }) => scope.everything)?.scope.everything;
  return {
    services: servicesOf((scope) => scope.services),
    everything,
    changedServices: everything && servicesOf((scope) => (scope.everything ? scope.changedServices : scope.services)),
    unbuiltProvider: parts.find(({ scope }) => scope.unbuiltProvider)?.scope.unbuiltProvider,
  };
}
