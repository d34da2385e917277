// Keeps the provider that is reviewed and the one that is tested the same.

import { providerOfModule } from '../../analysis/go-module.ts';
import { providerIn } from '../../analysis/schema/load.ts';
import { UsageError } from '../../model/errors.ts';
import type { TestCase } from '../../model/test.ts';
import { inspectTest } from '../../runner/inspect.ts';
import { typeOf } from '../../runner/providers.ts';
import type { RunSettings } from '../../runner/settings.ts';
import type { ChangedFiles } from './affected.ts';

/** The name in a binary's path or in NAME@VERSION, or else that of the provider whose repository this is. */
const nameOf = (given: string, root: string, folders: readonly string[]): string | undefined =>
  providerIn(given, root)?.name ?? folders.map(providerOfModule).find(Boolean);

/** `--new-provider` as values of `--provider`: none for a saved schema, which cannot run. */
export function asProviderFlags(given: string | undefined, root: string, folders: readonly string[]): string[] {
  const choice = given && providerIn(given, root)?.choice;
  if (!given || !choice) return [];
  const name = nameOf(given, root, folders);
  if (name) return [`${name}=${choice}`];
  throw new UsageError(
    `--new-provider ${given}: name the binary terraform-provider-NAME, so that the tests can run it.`,
  );
}

/** The binary that the tests run in place of the old provider. */
export async function successorOf(old: string, settings: RunSettings, folders: readonly string[]): Promise<string> {
  const names = Object.keys(settings.providers);
  const name = nameOf(old, settings.root, folders) ?? (names.length === 1 ? names[0] : undefined);
  if (!name) throw new UsageError(`--new-provider is missing, and --old-provider ${old} does not show which it is.`);
  const key = names.find((other) => typeOf(other) === typeOf(name)) ?? name;
  return (await settings.programs.provider(key, settings.providers[key])).path;
}

const isProviderCode = (path: string): boolean => /(?<!_test)\.go$|^go\.(mod|sum)$/.test(path);

/** A provider whose code changed, where no test runs a build of any such provider. */
export async function findUnbuiltProvider(
  changes: readonly ChangedFiles[],
  tests: readonly TestCase[],
  settings: RunSettings,
): Promise<string | undefined> {
  const changed = changes.flatMap(
    ({ folder, paths }) => (paths.some(isProviderCode) && providerOfModule(folder)) || [],
  );
  if (changed.length === 0) return undefined;
  let someAreCompiled = false;
  let someRunARelease = false;
  for (const test of tests) {
    const { way, providers } = await inspectTest(test, settings, settings.store);
    someAreCompiled ||= way === 'compiled';
    for (const { name, choice } of providers) {
      if (!choice || !changed.includes(typeOf(name))) continue;
      if ((await settings.programs.provider(name, choice)).isLocalBuild) return undefined;
      someRunARelease = true;
    }
  }
  // A compiled test brings its own build.
  return someAreCompiled && !someRunARelease ? undefined : changed[0];
}
