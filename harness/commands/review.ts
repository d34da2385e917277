// From the options that name a change to its findings, for `report` and `presubmit`.
import { type RepositoryChange, readChange } from '../analysis/git/change.ts';
import { openRepository } from '../analysis/git/repository.ts';
import { providerOfModule } from '../analysis/go-module.ts';
import type { Project } from '../analysis/project.ts';
import { review } from '../analysis/review.ts';
import { loadSchema, providerIn } from '../analysis/schema/load.ts';
import { UsageError } from '../model/errors.ts';
import type { Findings } from '../model/findings.ts';
import { providersOf, type Schema } from '../model/schema.ts';
import type { TestCase } from '../model/test.ts';
import { inspectTest } from '../runner/inspect.ts';
import { typeOf } from '../runner/providers.ts';
import type { RunSettings } from '../runner/settings.ts';
import { commandFor } from '../runner/test-command.ts';
import { whyNotRun } from '../verdict/can-run.ts';
import type { FindingKind } from '../verdict/fail-on.ts';
import { loadTests } from './load-tests.ts';

export interface ReviewOptions {
  oldProvider?: string;
  newProvider?: string;
  gaProvider?: string;
  repo?: string[];
  base?: string[];
  coverage?: string[];
  results?: string[];
  upgradeTest?: boolean;
  failOn: FindingKind[];
  /** The labels of the pull request. */
  label?: string[];
  /** `oldProvider` is tfvcr's own build of the base. */
  isBaseBuilt?: boolean;
}

/** One change for each `--repo`, in their order. None without `--repo` and `--base`. */
export async function readChanges(options: ReviewOptions): Promise<RepositoryChange[]> {
  const { base = [], oldProvider } = options;
  const repo = options.repo ?? (base.length > 0 ? ['.'] : []);
  if (repo.length > 0 && base.length === 0 && oldProvider) {
    throw new UsageError('--repo needs --base REF, the commit that the change starts from, such as origin/main.');
  }
  if (base.length > 1 && base.length !== repo.length) {
    throw new UsageError(`--base is given ${base.length} times: give it once, or once for each --repo.`);
  }
  return Promise.all(repo.map(async (path, index) => readChange(await openRepository(path, base[index] ?? base[0]))));
}

/** Settings under which a test runs the provider with the change, where that is one that can run. */
function withNewProvider(settings: RunSettings, newProvider: string | undefined, test: TestCase): RunSettings {
  const given = newProvider === undefined ? undefined : providerIn(newProvider, settings.root);
  if (given === undefined || Object.values(settings.providers).includes(given.choice)) return settings;
  // A binary's name may not say which provider it is.
  const { name = test.provider, choice } = given;
  return {
    ...settings,
    providers: { ...settings.providers, [name]: choice },
    repeatedFlags: [...settings.repeatedFlags, '--provider', `${name}=${choice}`],
  };
}

/** Why presubmit will not run a test, and the command that runs it by hand. */
async function whyNotReplayed(
  test: TestCase,
  settings: RunSettings,
  reviewed: readonly string[],
): ReturnType<Project['whyNotRun']> {
  // That Go could run a test shows nothing until it has a cassette of such a run.
  const go = (await settings.store.claimsOf(test))?.isCompiled ? 'auto' : 'interpreted';
  const inspected = await inspectTest(test, { ...settings, go }, settings.store);
  const missingProviders = inspected.facts.missingProviders.filter((name) => !reviewed.includes(typeOf(name)));
  const reason = whyNotRun({ ...inspected.facts, missingProviders }, settings);
  if (reason === undefined) return undefined;
  const command = commandFor(inspected, 'record', settings);
  if (command !== undefined || go === 'auto') return { reason, command };

  const withGo = await inspectTest(test, { ...settings, go: 'auto' }, settings.store);
  const goCommand = commandFor(withGo, 'record', settings);
  return { reason: goCommand ? `${reason}; only Go can run it, and it has no cassette` : reason, command: goCommand };
}

/** `reviewed` are the providers that the change is about. Presubmit will have a build of them, where `report` has none. */
export async function projectOf(
  settings: RunSettings,
  newProvider: string | undefined,
  reviewed: readonly string[],
): Promise<Project> {
  const loadSuites = (root: string): Promise<TestCase[]> => loadTests([], root);
  return {
    root: settings.root,
    suites: await loadSuites(settings.root),
    loadSuites,
    whyNotRun: (test) => whyNotReplayed(test, withNewProvider(settings, newProvider, test), reviewed),
  };
}

/** `settings` are those of presubmit's replay. The providers may be left out, as in a module's repository. */
export async function findingsOf(
  options: ReviewOptions,
  changes: readonly RepositoryChange[],
  settings: RunSettings,
): Promise<Findings> {
  const { oldProvider, newProvider, gaProvider, coverage = [] } = options;
  if (!newProvider && (oldProvider || coverage.length > 0)) throw new UsageError('--new-provider is missing.');
  if (newProvider && !oldProvider && !gaProvider && coverage.length === 0) {
    throw new UsageError('--old-provider is missing. Without a change, ask for --coverage RESOURCE.');
  }
  const load = async (flag: string, given?: string): Promise<Schema | undefined> =>
    given === undefined ? undefined : loadSchema(flag, given, settings);
  // One at a time: a provider that is asked for its schema takes a few hundred megabytes.
  const schemas = {
    old: await load('--old-provider', oldProvider),
    new: await load('--new-provider', newProvider),
    ga: await load('--ga-provider', gaProvider),
  };
  const reviewed = [
    ...providersOf(schemas.new ?? new Map()),
    ...changes.flatMap(({ repository }) => providerOfModule(repository.folder) ?? []),
  ];
  const project = await projectOf(settings, newProvider, reviewed);
  const { exemptions } = settings.config;
  return review({ project, changes, schemas, coverage, isBaseBuilt: options.isBaseBuilt, exemptions });
}
