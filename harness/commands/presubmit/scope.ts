// Chooses the tests that a change has to pass.
import { basename, dirname, join } from 'node:path';
import type { Repository } from '../../analysis/git/repository.ts';
import type { Scope } from '../../model/result.ts';
import type { TestCase } from '../../model/test.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { loadTests } from '../load-tests.ts';
import { type ChangedFiles, findAffected, servicesOf } from './affected.ts';
import { findUnbuiltProvider } from './providers.ts';

export interface Choice {
  /** The files that the user named. */
  files: readonly string[];
  /** Where to look for Go tests. */
  repository: Repository | undefined;
  /** Absent where no base was given. */
  changes: ChangedFiles[] | undefined;
  /** The tests of these files that the user wants. It refuses a selection of none. */
  select(files: readonly string[]): Promise<TestCase[]>;
}

export async function chooseTests(choice: Choice, settings: RunSettings): Promise<{ tests: TestCase[]; scope: Scope }> {
  const { files, changes, select } = choice;
  const inRepository = files.length === 0 ? await findGoTestFiles(choice.repository) : [];
  const hasSuites = inRepository.length > 0 && (await loadTests([], settings.root)).length > 0;
  const goFiles = hasSuites ? [] : inRepository;
  // A large provider's tests take minutes to read, so its files are narrowed down before they are read.
  const selected = goFiles.length > 0 ? undefined : await select(files);
  const { services, everything } = findAffected(changes, selected ?? goFiles, settings.cassettesFolder);
  const isAffected = ({ service }: { service: string }): boolean => services.includes(service);
  const tests =
    selected?.filter(isAffected) ??
    (services.length > 0 ? await select(goFiles.filter(isAffected).map(({ file }) => file)) : []);
  const unbuiltProvider = await findUnbuiltProvider(changes ?? [], tests, settings);
  const goTestsLeftOut = (hasSuites && services.length > 0) || undefined;
  return {
    tests,
    scope: { services: everything ? servicesOf(tests) : services, everything, unbuiltProvider, goTestsLeftOut },
  };
}

async function findGoTestFiles(repository: Repository | undefined): Promise<Pick<TestCase, 'service' | 'file'>[]> {
  if (!repository) return [];
  const places = ['*_test.go', ':(exclude,glob)**/vendor/**', ':(exclude,glob)**/testdata/**'];
  const found =
    (await repository.git('grep', '-lz', '--untracked', '^func TestAcc[^[:lower:]]', '--', ...places)) ?? '';
  const files = found.split('\0').flatMap((path) => (path ? join(repository.folder, path) : []));
  return files.map((file) => ({ file, service: basename(dirname(file)) }));
}
