// Reviews each provider's checkout against its own base, from builds of both.
import { changesAround, type RepositoryChange } from '../../analysis/git/change.ts';
import { NO_SCHEMAS } from '../../analysis/review.ts';
import { BuildFailure, messageOf } from '../../model/errors.ts';
import { type FailedBuild, type Findings, NO_FINDINGS } from '../../model/findings.ts';
import { joinFindings } from '../../model/provider-findings.ts';
import { printable } from '../../render/plain-text.ts';
import type { RunSettings } from '../../runner/settings.ts';
import type { Caller } from '../caller.ts';
import { isDocumentation } from '../presubmit/affected.ts';
import { findingsOf, type ReviewOptions } from '../review.ts';
import { buildProvider, digestOfTarget } from './build.ts';
import { type BuildPlan, type Checkout, withNotes } from './plan.ts';
import { mayBeCompiled } from './sources.ts';

/** The provider in which beta leaks are looked for. */
const GA = 'google';

/** What the base came to. */
interface Base {
  binary?: string;
  failure?: FailedBuild;
  /** It is made of the same sources as the head. */
  isSame?: boolean;
}

/** `settings` name the plan's providers. Throws a BuildFailure where a head does not compile. */
export async function reviewBuilds(
  plan: BuildPlan,
  options: ReviewOptions,
  changes: readonly RepositoryChange[],
  settings: RunSettings,
  caller: Caller,
): Promise<Findings> {
  const { checkouts } = plan;
  const others = changes.filter((change) => !checkouts.some((checkout) => checkout.change === change));
  // --ga-provider and --coverage are about one provider.
  const main = checkouts.find(({ name }) => name === GA) ?? checkouts[0];
  const reviews = new Map<string, Findings>();
  for (const checkout of checkouts) {
    const isMain = checkout === main;
    const own = isMain ? options : { failOn: options.failOn };
    const ownChanges = [checkout.change, ...(isMain ? others : [])];
    reviews.set(checkout.name, await reviewCheckout(checkout, own, ownChanges, settings, caller));
  }
  return withNotes({ ...joinFindings(reviews), diff: changes.map(({ diff }) => diff) }, plan);
}

async function reviewCheckout(
  checkout: Checkout,
  options: ReviewOptions,
  changes: readonly RepositoryChange[],
  settings: RunSettings,
  caller: Caller,
): Promise<Findings> {
  const { name, choice } = checkout;
  const base = choice ? await buildBase(checkout, settings, caller) : {};
  const hasChanged = choice !== undefined && !base.isSame;
  const wantsLeaks = name === GA && (hasChanged || options.failOn.includes('beta-leaks'));
  const providers = {
    oldProvider: base.binary,
    newProvider: base.binary || options.coverage ? choice : undefined,
    gaProvider: options.gaProvider ?? (wantsLeaks ? choice : undefined),
  };
  const findings = await findingsOf({ ...options, ...providers, isBaseBuilt: true }, changes, settings);
  const notChecked = findings.notChecked.filter((sentence) => sentence !== NO_SCHEMAS);
  if (base.isSame) notChecked.push(`The code of ${name} is the same as at the base, so no schemas were compared.`);
  return { ...findings, notChecked, failedBuilds: base.failure ? [base.failure] : [] };
}

/** Builds the head first: it is the more likely to fail, and Go's cache then has most of the base. */
async function buildBase({ name, change, choice }: Checkout, settings: RunSettings, caller: Caller): Promise<Base> {
  const { repository } = change;
  const paths = [...change.paths, ...(await changesAround(repository)).paths];
  if (paths.every((path) => isDocumentation(path) || !mayBeCompiled(path))) return { isSame: true };

  const head = { name, folder: repository.folder };
  const base = { ...head, base: repository };
  const headDigest = await digestOfTarget(head, caller);
  if (headDigest === (await digestOfTarget(base, caller).catch(failureIn))) return { isSame: true };
  await settings.programs.provider(name, choice);
  const built = await buildProvider(base, caller).catch(failureIn);
  return typeof built === 'string' ? { binary: built } : { failure: built };
}

/** Any other error is thrown on. */
function failureIn(error: unknown): FailedBuild {
  if (error instanceof BuildFailure) return error.build;
  throw error;
}

/** All that can be said of a change that does not compile. Any other error is thrown on. */
export function findingsOfFailedBuild(error: unknown, changes: readonly RepositoryChange[]): Findings {
  const failedBuilds = [failureIn(error)];
  console.error(printable(messageOf(error)));
  const notChecked = ['The change does not build, so it was neither reviewed nor tested.'];
  return { ...NO_FINDINGS, diff: changes.map(({ diff }) => diff), failedBuilds, notChecked };
}
