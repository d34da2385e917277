// The real terraform and providers, from the user's cache.
import { findOnPath } from '../../dist/terraform/install/local.js';
import { createPrograms } from '../../dist/terraform/install/programs.js';
import { ROOT } from './cli.js';

/** conda-forge has every program that the tests use, so with micromamba they need no other host. */
export const PROGRAMS_ENV = findOnPath('micromamba', process.env) ? { TFVCR_RELEASES_URL: 'off' } : {};

export const realPrograms = createPrograms({ env: { ...PROGRAMS_ENV, ...process.env }, root: ROOT, progress() {} });
