// From two schemas, the work trees and the tests to the findings of a report.
import { type Findings, NO_FINDINGS } from '../model/findings.ts';
import { providersOf, type Schema } from '../model/schema.ts';
import type { TestCase } from '../model/test.ts';
import { coverageOf, resourcesNamed } from './coverage.ts';
import { findMissingDocs } from './docs/missing.ts';
import { openSite } from './docs/site.ts';
import type { RepositoryChange } from './git/change.ts';
import { providerOfModule } from './go-module.ts';
import type { Project } from './project.ts';
import { findBetaLeaks, LEAKS_ONLY_IN_GKE } from './schema/beta-leaks.ts';
import { findBreakingChanges, NOT_IN_SCHEMAS } from './schema/breaking.ts';
import { changedResources, comparable, type ResourceChange } from './schema/difference.ts';
import { fieldsToTest } from './schema/exemptions.ts';
import { reviewTests, type TestReview } from './tests/review-tests.ts';
import { skeletonOf } from './tests/skeleton.ts';

export interface ReviewInput {
  project: Project;
  changes: readonly RepositoryChange[];
  /** Without `old`, no schemas are compared. */
  schemas: { old?: Schema; new?: Schema; ga?: Schema };
  /** The resources whose whole coverage is wanted. */
  coverage: readonly string[];
}

export const NO_SCHEMAS = 'No two providers were given, so no schemas were compared.';

export const NO_SITE = 'The repository has neither website/docs/r nor docs/resources, so docs were not checked.';

export async function review({ project, changes, schemas, coverage }: ReviewInput): Promise<Findings> {
  const current: Schema = schemas.new ?? new Map();
  const [before, after] = comparable(schemas.old ?? current, current);
  const changed = changedResources(before, after);
  const whole = resourcesNamed(coverage, current);
  const provider = changeOfProvider(changes, current);
  const site = provider && openSite(provider.repository.folder);

  const toTest = changed.filter((change) => changedFieldsToTest(change).length > 0);
  const wanted = new Map([...whole, ...toTest.map(({ resource, schema }) => [resource, schema] as const)]);
  const tests = await reviewTests(project, changes, provider, wanted);
  return {
    ...NO_FINDINGS,
    diff: schemas.old || whole.size === 0 ? changes.map(({ diff }) => diff) : [],
    ...(await testFindings(toTest, tests)),
    missingDocs: site ? findMissingDocs(site, changed) : [],
    breakingChanges: findBreakingChanges(before, after),
    betaLeaks: schemas.ga ? findBetaLeaks(schemas.ga, changed) : [],
    coverage: await Promise.all([...whole].map(([resource, schema]) => coverageOf(resource, schema, tests, site))),
    notChecked: [
      schemas.old ? NOT_IN_SCHEMAS : NO_SCHEMAS,
      !provider && "No repository was given, so the provider's Go tests and its docs were not read.",
      provider && !site && NO_SITE,
      schemas.ga && LEAKS_ONLY_IN_GKE,
    ].filter((sentence) => typeof sentence === 'string'),
  };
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
