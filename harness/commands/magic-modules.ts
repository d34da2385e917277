// magic-modules generates the google providers from templates. tfvcr reads only what was generated, and says so.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { RepositoryChange } from '../analysis/git/change.ts';
import { UsageError } from '../model/errors.ts';

const ADVICE = `this is a checkout of magic-modules, and tfvcr does not read its templates (*.go.tmpl, *.tf.tmpl and the products' YAML).
Generate the providers from the top of the checkout, and run tfvcr on those. make overwrites what is in OUTPUT_PATH.

  GA="$(go env GOPATH)/src/github.com/hashicorp/terraform-provider-google"
  make provider VERSION=ga OUTPUT_PATH="$GA"
  make provider VERSION=beta OUTPUT_PATH="$GA-beta"
  tfvcr presubmit --repo "$GA" --repo "$GA-beta" --base origin/main

run, list and report work in either provider's checkout.`;

const isTopOfMagicModules = (folder: string): boolean =>
  ['products', 'third_party'].some((name) => existsSync(join(folder, 'mmv1', name)));

/** Another repository that is cloned inside the checkout, as CI does with the providers, is no part of it. */
function isInMagicModules(path: string): boolean {
  if (isTopOfMagicModules(path)) return true;
  const isLast = existsSync(join(path, '.git')) || dirname(path) === path;
  return !isLast && isInMagicModules(dirname(path));
}

export const isTemplate = (file: string): boolean => /\.(tmpl|erb|ya?ml)$/.test(file);

/** Undefined unless one of the files, or without any the working folder, is in magic-modules. */
export function adviceOnTemplates(files: readonly string[], root: string): string | undefined {
  const paths = files.length > 0 ? files.map((file) => resolve(root, file)) : [root];
  return paths.some(isInMagicModules) ? ADVICE : undefined;
}

export function warnOfTemplates(root: string): void {
  if (isInMagicModules(root)) console.error(`Warning: ${ADVICE}`);
}

export const withoutTemplates = (changes: readonly RepositoryChange[]): RepositoryChange[] =>
  changes.filter(({ repository }) => !isInMagicModules(repository.folder));

/** A change to magic-modules can be judged only by what it changes in a provider's checkout. */
export function requireGeneratedCode(changes: readonly RepositoryChange[], root: string): void {
  const generated = withoutTemplates(changes);
  if (generated.length === changes.length && !isInMagicModules(root)) return;
  if (generated.length === 0) throw new UsageError(ADVICE);
  if (generated.every(({ paths }) => paths.length === 0)) {
    throw new UsageError(`no provider differs from its base, so there is nothing to judge: ${ADVICE}`);
  }
}
