// Chooses the tests that a change has to pass.
import { basename, dirname, join } from 'node:path';
import { changesAround, type RepositoryChange } from '../../analysis/git/change.ts';
import type { Repository } from '../../analysis/git/repository.ts';
import { editedGoTests } from '../../analysis/tests/edited.ts';
import type { Scope } from '../../model/result.ts';
import { isGoTest, type TestCase } from '../../model/test.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { unlessEmpty } from '../../text/list.ts';
import { loadTests } from '../load-tests.ts';
import { hasModules } from '../modules/has-modules.ts';
import { selectTests } from '../select-tests.ts';
import { type ChangedFiles, findAffected, servicesOf } from './affected.ts';
import { recordingsAsChanges } from './bucket-changes.ts';
import { findModuleEffects } from './module-reach.ts';
import { findUnbuiltProvider } from './providers.ts';

export interface Selection {
  /** The files and the pattern that the user gave. */
  files: readonly string[];
  grep: RegExp | undefined;
  /** Where to look for Go tests. */
  repository: Repository | undefined;
  /** Absent where no base was given. */
  changes: readonly RepositoryChange[] | undefined;
  /** Without `files`, take the repository's Go tests even where the project has suites. */
  goOnly?: boolean;
}

export interface ChosenTests {
  tests: TestCase[];
  scope: Scope;
}

/** Tests in a folder of their own may use a module beside it, so what changed around that folder counts too. */
async function changedFilesOf({ repository, paths }: RepositoryChange): Promise<ChangedFiles[]> {
  return [{ folder: repository.folder, paths }, await changesAround(repository)];
}

const NOTHING_AFFECTED: Pick<Scope, 'services' | 'everything' | 'changedServices'> = { services: [] };

const countOf = (changes: readonly ChangedFiles[]): number => changes.flatMap(({ paths }) => paths).length;

/** A module that has no test yet still gets its report, whose verdict then says that nothing ran. */
async function selectOwnTests({ files, grep, changes }: Selection, { root }: RunSettings): Promise<TestCase[]> {
  const isBare = changes && files.length === 0 && (await loadTests([], root)).length === 0 && hasModules(root);
  return isBare ? [] : selectTests(files, grep, root);
}

export async function chooseTests(selection: Selection, settings: RunSettings): Promise<ChosenTests> {
  const { files, grep, goOnly } = selection;
  const changed = selection.changes && (await Promise.all(selection.changes.map(changedFilesOf))).flat();
  const goFiles = files.length === 0 ? await findGoTestFiles(selection.repository) : [];
  const hasSuitesToo = !goOnly && goFiles.length > 0 && (await loadTests([], settings.root)).length > 0;
  const takesGoTests = goOnly ? files.length === 0 : goFiles.length > 0 && !hasSuitesToo;

  // A large provider's tests take minutes to read, so its files are narrowed down before they are read.
  const selected = takesGoTests ? undefined : await selectOwnTests(selection, settings);
  const all = changed && [...changed, ...(await recordingsAsChanges(settings))];
  const ofModules = all && selected && (await findModuleEffects(all, selected, settings));
  const isAllPlaced = ofModules && countOf(ofModules.rest) === 0 && countOf(all) > 0;
  const { services, everything, changedServices } = isAllPlaced
    ? NOTHING_AFFECTED
    : findAffected(ofModules?.rest ?? all, selected ?? goFiles, settings.cassettesFolder);
  const isAffected = ({ service }: { service: string }): boolean => services.includes(service);
  let tests = selected?.filter((test) => isAffected(test) || ofModules?.tests.has(test)) ?? [];
  if (selected === undefined && services.length > 0) {
    const affectedFiles = goFiles.filter(isAffected).map(({ file }) => file);
    tests = await selectTests(affectedFiles, grep, settings.root);
  }
  tests = await withEditsMarked(tests, selection.changes ?? []);

  const changedFiles = new Set(changed?.flatMap(({ folder, paths }) => paths.map((path) => join(folder, path))));
  const withModules = (some: readonly string[]): string[] =>
    [...new Set([...some, ...servicesOf([...(ofModules?.tests ?? [])])])].sort();
  const scope = {
    services: everything ? servicesOf(tests) : withModules(services),
    everything,
    changedServices: everything && unlessEmpty(withModules(changedServices ?? [])),
    byModule:
      ofModules && all && countOf(ofModules.rest) < countOf(all)
        ? { unreached: ofModules.unreached, notRun: unlessEmpty([...ofModules.notRun]) }
        : undefined,
    unbuiltProvider: await findUnbuiltProvider(changed ?? [], tests, settings),
    goTestsLeftOut: (hasSuitesToo && tests.length > 0) || undefined,
    changedGoTestsLeftOut: (hasSuitesToo && goFiles.some(({ file }) => changedFiles.has(file))) || undefined,
  };
  return { tests, scope };
}

async function withEditsMarked(tests: readonly TestCase[], changes: readonly RepositoryChange[]): Promise<TestCase[]> {
  const functions = tests.some(isGoTest) ? (await Promise.all(changes.map(editedGoTests))).flat() : [];
  const edited = new Set(functions.map(({ file, name }) => `${file} ${name}`));
  // A subtest is edited with its function.
  const isEdited = ({ file, name }: TestCase): boolean => edited.has(`${file} ${name.replace(/[/#].*/, '')}`);
  return tests.map((test) => (isEdited(test) ? { ...test, isEdited: true } : test));
}

async function findGoTestFiles(repository: Repository | undefined): Promise<Pick<TestCase, 'service' | 'file'>[]> {
  if (!repository) return [];
  const pathspecs = ['*_test.go', ':(exclude,glob)**/vendor/**', ':(exclude,glob)**/testdata/**'];
  const signs = ['-e', '^func TestAcc[^[:lower:]]', '-e', 'resource\\.TestStep{', '-e', 'resource\\.TestCase{'];
  const found = (await repository.git('grep', '-lz', '--untracked', ...signs, '--', ...pathspecs)) ?? '';
  const files = found.split('\0').flatMap((path) => (path ? join(repository.folder, path) : []));
  return files.map((file) => ({ file, service: basename(dirname(file)) }));
}
