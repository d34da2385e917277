// From two schemas, the work trees and the tests to the findings of a report.

import type { Exemption } from '../model/config.ts';
import { type Findings, NO_FINDINGS } from '../model/findings.ts';
import { providersOf, type Schema } from '../model/schema.ts';
import type { TestCase } from '../model/test.ts';
import { unlessEmpty } from '../text/list.ts';
import { coverageOf, resourcesNamed } from './coverage.ts';
import { findMissingDocs } from './docs/missing.ts';
import { openSite } from './docs/site.ts';
import { withExemptions } from './exempt.ts';
import type { RepositoryChange } from './git/change.ts';
import { providerOfModule } from './go-module.ts';
import { withLines } from './lines.ts';
import type { Project } from './project.ts';
import { findBetaLeaks, LEAKS_ONLY_IN_GKE } from './schema/beta-leaks.ts';
import { findBreakingChanges } from './schema/breaking.ts';
import { changedResources, comparable, type ResourceChange } from './schema/difference.ts';
import { fieldsToTest } from './schema/exemptions.ts';
import { severalNewResources } from './schema/new-resources.ts';
import { untestedIdentities } from './tests/identity.ts';
import { reviewTests, type TestReview } from './tests/review-tests.ts';
import { skeletonOf } from './tests/skeleton.ts';
import { reviewSource } from './traits/compare.ts';
import { whatSourceLeavesOut } from './traits/not-checked.ts';

export interface ReviewInput {
  project: Project;
  changes: readonly RepositoryChange[];
  /** Without `old`, no schemas are compared. */
  schemas: { old?: Schema; new?: Schema; ga?: Schema };
  /** The resources whose whole coverage is wanted. */
  coverage: readonly string[];
  /** The old schema is of a build of the merge base. Any other is taken to be of the release that the base names. */
  isBaseBuilt?: boolean;
  exemptions?: readonly Exemption[];
}

export const NO_SCHEMAS = 'No two providers were given, so no schemas were compared.';

export const NO_SITE = 'The repository has neither website/docs/r nor docs/resources, so docs were not checked.';

export async function review(input: ReviewInput): Promise<Findings> {
  const { project, changes, schemas, coverage, isBaseBuilt, exemptions } = input;
  const current: Schema = schemas.new ?? new Map();
  const [before, after] = comparable(schemas.old ?? current, current);
  const changed = changedResources(before, after);
  const whole = resourcesNamed(coverage, current);
  const provider = changeOfProvider(changes, current);
  const site = provider && openSite(provider.repository.folder);

  const repository = schemas.old && provider?.repository;
  const base = isBaseBuilt ? undefined : repository?.release;
  const source = repository && (await reviewSource({ ...repository, base: base ?? repository.base }, before, after));
  const identities = repository ? await untestedIdentities(before, after, repository, project.suites) : [];

  const toTest = changed.filter((change) => changedFieldsToTest(change).length > 0);
  const wanted = new Map([...whole, ...toTest.map(({ resource, schema }) => [resource, schema] as const)]);
  const tests = await reviewTests(project, changes, provider, wanted);
  const breakingChanges = [...findBreakingChanges(before, after), ...(source?.breakingChanges ?? [])];
  const findings: Findings = {
    ...NO_FINDINGS,
    diff: schemas.old || whole.size === 0 ? changes.map(({ diff }) => diff) : [],
    ...(await testFindings(toTest, tests)),
    missingDocs: site ? findMissingDocs(site, changed) : [],
    breakingChanges: breakingChanges.sort((a, b) => Number(a.resource > b.resource) - Number(a.resource < b.resource)),
    betaLeaks: schemas.ga ? findBetaLeaks(schemas.ga, changed) : [],
    coverage: await Promise.all([...whole].map(([resource, schema]) => coverageOf(resource, schema, tests, site))),
    missingIdentityTests: unlessEmpty(identities.map((resource) => ({ resource }))),
    multipleResources: repository && unlessEmpty(severalNewResources(changed).map((resource) => ({ resource }))),
    unjudged: unlessEmpty(source?.unjudged),
    notChecked: [
      ...(schemas.old ? whatSourceLeavesOut(source) : [NO_SCHEMAS]),
      !provider && "No repository was given, so the provider's Go tests and its docs were not read.",
      provider && !site && NO_SITE,
      schemas.ga && LEAKS_ONLY_IN_GKE,
    ].filter((sentence) => typeof sentence === 'string'),
  };
  const skeleton = (resource: string, fields: string[]): string => {
    const schema = after.get(resource);
    return schema ? skeletonOf(resource, schema, fields) : '';
  };
  const rest = withExemptions(findings, exemptions, skeleton);
  return source ? withLines(rest, source.lineOf) : rest;
}

/** Of several repositories, the one whose Go module is the provider, or else the first. */
function changeOfProvider(changes: readonly RepositoryChange[], schema: Schema): RepositoryChange | undefined {
  const isProvider = ({ repository }: RepositoryChange): boolean =>
    providersOf(schema).has(providerOfModule(repository.folder) ?? '');
  return changes.find(isProvider) ?? changes[0];
}

const changedFieldsToTest = ({ resource, schema, added, changed }: ResourceChange): string[] =>
  fieldsToTest(resource, schema, [...added, ...changed]);

async function testFindings(changes: readonly ResourceChange[], tests: TestReview): Promise<Partial<Findings>> {
  const missingTests: Findings['missingTests'] = [];
  const manualOnlyCoverage: Findings['manualOnlyCoverage'] = [];
  const named = new Set<TestCase>();
  for (const change of changes) {
    const { resource, schema } = change;
    const { untested, manualOnly, manualTests, ...counts } = await tests.sort(resource, changedFieldsToTest(change));
    if (untested.length > 0) {
      missingTests.push({ resource, fields: untested, ...counts, skeleton: skeletonOf(resource, schema, untested) });
    }
    if (manualOnly.length > 0) {
      manualOnlyCoverage.push({ resource, fields: manualOnly, tests: manualTests.map(({ name }) => name).sort() });
    }
    for (const test of manualTests) named.add(test);
  }
  const covering = await Promise.all([...named].map(tests.asManual));
  // A test that is in both lists stands once, as the second has it.
  const all = [...covering.filter((test) => test !== undefined), ...tests.leftToPeople];
  const distinct = new Map(all.map((test) => [`${test.file} ${test.name}`, test]));
  return {
    missingTests,
    manualOnlyCoverage,
    manualVerification: tests.leftToPeople.map(({ name }) => name).sort(),
    manualTests: [...distinct.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
    unreadable: tests.unreadable,
  };
}
