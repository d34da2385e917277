// Tells the helpers that a provider shares between its tests, which natives stand in for, from a test's own functions.
import { basename, dirname } from 'node:path';
import type { Declaration } from '../code/file.ts';

/** The last two hold all of the google provider in its older versions. */
const HELPER_FOLDERS = [
  'acctest',
  'acceptance',
  'envvar',
  'transport',
  'tpgresource',
  'provider',
  'google',
  'google-beta',
];

/** Helpers that stand beside the tests which use them. */
const HELPER_FILES = /^(provider_test|bootstrap_\w*utils\w*)\.go$/;

/** A function that is only named like a helper, such as a test's own `randString`, is none. */
export function isSharedHelper({ keyword, file }: Declaration): boolean {
  const isInHelperPackage = !file.isTest && HELPER_FOLDERS.includes(basename(dirname(file.path)));
  return keyword === 'func' && (isInHelperPackage || HELPER_FILES.test(basename(file.path)));
}
