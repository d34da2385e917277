// Reviews a change to modules, where the command names no provider.

import { withExemptions } from '../../analysis/exempt.ts';
import type { RepositoryChange } from '../../analysis/git/change.ts';
import { providerOfModule } from '../../analysis/go-module.ts';
import { MODULE_FILE, withModuleChange } from '../../analysis/modules/change.ts';
import { reviewModules } from '../../analysis/modules/review.ts';
import { NO_SCHEMAS, NO_SITE } from '../../analysis/review.ts';
import { isForShowOrTest } from '../../hcl/modules/folders.ts';
import { isTestFile, moduleOfTestFile, readTestFile } from '../../hcl/modules/own-tests.ts';
import { isTerraformFile } from '../../hcl/modules/tree.ts';
import type { Findings } from '../../model/findings.ts';
import { mergeFindings } from '../../model/provider-findings.ts';
import type { TestCase } from '../../model/test.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { isInside } from '../../text/paths.ts';
import type { Caller } from '../caller.ts';
import { findTests } from '../find-tests.ts';
import { loadTests } from '../load-tests.ts';
import { findingsOf, projectOf, type ReviewOptions } from '../review.ts';
import { type RunOptions, settingsOf } from '../settings.ts';
import { hasModules } from './has-modules.ts';
import { testUpgrade } from './upgrade.ts';

type Options = ReviewOptions & Pick<RunOptions, 'terraform' | 'provider'>;

const namesProvider = ({ oldProvider, newProvider, gaProvider }: ReviewOptions): boolean =>
  [oldProvider, newProvider, gaProvider].some(Boolean);

/** `--coverage` of a module needs no change, but it needs the repository. */
export function withDefaultRepo<Given extends ReviewOptions>(options: Given, root: string): Given {
  const isOfModule = options.coverage && !options.repo && !namesProvider(options) && hasModules(root);
  return isOfModule ? { ...options, repo: ['.'], ...(!options.base && { upgradeTest: false }) } : options;
}

function isOfModules({ repository: { folder }, paths }: RepositoryChange): boolean {
  const isOfRemovedModule = (path: string): boolean => isTerraformFile(path) && !isForShowOrTest(path);
  return hasModules(folder) || (!providerOfModule(folder) && paths.some(isOfRemovedModule));
}

/** The project's tests, and every other `.tftest.hcl` file of the repository. */
async function testsOf(folder: string, root: string): Promise<TestCase[]> {
  const tests = await loadTests([], root);
  const files = findTests([folder], root, []).files.filter((file) => isTestFile(file) && moduleOfTestFile(file));
  const others = files.filter((file) => !tests.some((test) => test.file === file));
  return [...tests, ...(await Promise.all(others.map((file) => readTestFile(file, root))))];
}

async function reviewRepository(
  change: RepositoryChange,
  options: Options,
  given: RunSettings,
  caller: Caller,
): Promise<Findings> {
  const { folder } = change.repository;
  const { terraform, provider, coverage = [], upgradeTest = true } = options;
  // A repository that is named from outside has a config and tests of its own.
  const isOutside = !isInside(given.root, folder) && (await loadTests([], given.root)).length === 0;
  const settings = isOutside
    ? await settingsOf({ terraform, provider, mode: 'replay' }, { ...caller, root: folder })
    : given;
  const tests = await testsOf(folder, settings.root);
  const findings = await withModuleChange(change, { tests, modules: settings.modules }, async (both) => {
    const found = await reviewModules(both, await projectOf(settings, undefined, []), coverage);
    if (!upgradeTest) return { ...found, notChecked: [...found.notChecked, 'The upgrade test was switched off.'] };
    const upgrade = await testUpgrade(both, found.breakingChanges, settings, caller);
    // The files have shown already that such a resource goes.
    const removed = found.breakingChanges.filter(({ rule }) => rule === 'resource-removed');
    const news = upgrade.breakingChanges.filter(
      ({ resource, field }) => !removed.some((it) => it.resource === resource && it.field === field),
    );
    return mergeFindings([found, { ...upgrade, breakingChanges: news }]);
  });
  return withExemptions(findings, settings.config.exemptions);
}

export async function reviewWithModules(
  options: Options,
  changes: readonly RepositoryChange[],
  settings: RunSettings,
  caller: Caller,
): Promise<Findings> {
  const ofModules = namesProvider(options) ? [] : changes.filter(isOfModules);
  if (ofModules.length === 0) return findingsOf(options, changes, settings);
  const general = await findingsOf({ ...options, coverage: undefined }, changes, settings);
  const notChecked = general.notChecked.filter((sentence) => ![NO_SCHEMAS, NO_SITE].includes(sentence));
  const all = [{ ...general, notChecked, diff: options.base || !options.coverage ? general.diff : [] }];
  for (const change of ofModules) {
    if (!options.coverage && !change.paths.some((path) => MODULE_FILE.test(path))) continue;
    all.push(await reviewRepository(change, options, settings, caller));
  }
  return mergeFindings(all);
}
