// From both sides of a change to modules to the findings of a report.
import { join } from 'node:path';
import { type FieldKind, fieldsOfKind } from '../../hcl/modules/declarations.ts';
import { UsageError } from '../../model/errors.ts';
import {
  type Coverage,
  type Findings,
  type ManualTest,
  type MissingDocs,
  NO_FINDINGS,
  resourceOfModule,
  type Share,
} from '../../model/findings.ts';
import type { TestCase } from '../../model/test.ts';
import { pathFrom } from '../../text/paths.ts';
import { withLines } from '../lines.ts';
import type { Project } from '../project.ts';
import { breakingChangesOf } from './breaking.ts';
import type { ModuleChange } from './change.ts';
import { docsOf } from './docs.ts';
import type { OwnModule } from './modules.ts';
import type { ReachedFields, ReadUse } from './reach.ts';
import { reachOfGoTests } from './terratest.ts';

interface Tested {
  untested: string[];
  manualOnly: string[];
  /** Those that reach a field of `manualOnly`. */
  manualTests: TestCase[];
}

type Sort = (module: OwnModule, fields: readonly string[]) => Tested;

function sorterOf(uses: readonly ReadUse[], ofGoTests: ReachedFields, isManual: (test?: TestCase) => boolean): Sort {
  return ({ folder }, fields) => {
    const reaching = (field: string): ReadUse[] => uses.filter(({ reach }) => reach.get(folder)?.has(field));
    const open = fields.filter((field) => !ofGoTests.get(folder)?.has(field)).sort();
    const untested = open.filter((field) => reaching(field).length === 0);
    const manualOnly = open.filter((it) => !untested.includes(it) && reaching(it).every(({ test }) => isManual(test)));
    const manualTests = new Set(manualOnly.flatMap(reaching).flatMap(({ test }) => test ?? []));
    return { untested, manualOnly, manualTests: [...manualTests] };
  };
}

function coverageOf(module: OwnModule, sort: Sort): Coverage {
  const { untested, manualOnly } = sort(module, [...module.fields.keys()]);
  function share(...kinds: FieldKind[]): Share {
    const fields = fieldsOfKind(module, ...kinds).map(({ field }) => field);
    return { total: fields.length, covered: fields.filter((it) => ![...untested, ...manualOnly].includes(it)).length };
  }
  const { path, undescribed, unlisted } = docsOf(module);
  const undocumented = [...new Set([...undescribed, ...unlisted])].sort();
  const { total } = share('variable', 'output');
  return {
    resource: resourceOfModule(module.path),
    tests: { ...share('variable', 'output', 'resource', 'module'), manualOnly, untested, unreadTests: [] },
    parts: { variables: share('variable'), outputs: share('output'), resources: share('resource', 'module') },
    docs: { total, covered: total - undocumented.length, path, byReference: [], undocumented },
  };
}

/** What the base lacked too is no finding on the change. */
function missingDocsOf(module: OwnModule, before: OwnModule | undefined): MissingDocs[] {
  const docs = docsOf(module);
  const old = before && docsOf(before);
  const undescribed = docs.undescribed.filter((field) => !old?.undescribed.includes(field));
  const unlisted = docs.unlisted.filter((field) => !old?.unlisted.includes(field));
  const fields = [...new Set([...undescribed, ...unlisted])].sort();
  if (fields.length === 0) return [];
  const resource = resourceOfModule(module.path);
  return [{ resource, path: docs.path, pageExists: true, fields, documentedByReference: [], undescribed, unlisted }];
}

/** `--coverage` takes a module as `module modules/gke`, or as its folder. */
function moduleNamed(name: string, { head, repository }: ModuleChange): OwnModule {
  const path = name.trim().replace(/^module\s+/, '');
  const folder = join(repository.folder, path, '.');
  const module = head.modules.get(path) ?? [...head.modules.values()].find((it) => pathFrom(it.folder, folder) === '');
  if (module) return module;
  throw new UsageError(
    `--coverage ${name}: there is no such module. There are ${[...head.modules.keys()].join(', ')}.`,
  );
}

export async function reviewModules(
  change: ModuleChange,
  project: Pick<Project, 'whyNotRun'>,
  named: readonly string[],
): Promise<Findings> {
  const { base, head, repository, read } = change;
  const faultsOf = (path: string) => [base, head].flatMap(({ modules }) => modules.get(path)?.faults ?? []);
  const readable = change.changed.filter((path) => faultsOf(path).length === 0);
  const current = readable.flatMap((path) => head.modules.get(path) ?? []);
  const shown = (file: string): string => pathFrom(repository.folder, file);

  const manual = new Map<TestCase, ManualTest>();
  for (const test of new Set(head.uses.flatMap((use) => use.test ?? []))) {
    const why = await project.whyNotRun(test);
    if (why) manual.set(test, { name: test.name, file: shown(test.file), line: test.line, ...why });
  }
  const sort = sorterOf(head.uses, await reachOfGoTests(repository, head.modules), (it) => !!it && manual.has(it));
  const added = current.map((module) => {
    const fields = [...module.fields.keys()].filter((field) => !base.modules.get(module.path)?.fields.has(field));
    const uses = head.uses.filter(({ reach }) => reach.has(module.folder));
    const counts = { testCount: new Set(uses.map((use) => use.test ?? use)).size, stepCount: uses.length };
    return { resource: resourceOfModule(module.path), counts, ...sort(module, fields) };
  });

  const findings: Findings = {
    ...NO_FINDINGS,
    breakingChanges: readable
      .flatMap((path) => base.modules.get(path) ?? [])
      .flatMap((module) => breakingChangesOf(module, head.modules, read)),
    missingTests: added
      .filter(({ untested }) => untested.length > 0)
      .map(({ resource, untested, counts }) => ({
        resource,
        fields: untested,
        ...counts,
        skeleton: '',
        unreadTests: [],
      })),
    manualOnlyCoverage: added
      .filter(({ manualOnly }) => manualOnly.length > 0)
      .map(({ resource, manualOnly, manualTests }) => ({
        resource,
        fields: manualOnly,
        tests: manualTests.map(({ name }) => name).sort(),
      })),
    manualTests: [...new Set(added.flatMap(({ manualTests }) => manualTests))].flatMap((it) => manual.get(it) ?? []),
    missingDocs: current.flatMap((module) => missingDocsOf(module, base.modules.get(module.path))),
    coverage: [...new Set([...named.map((name) => moduleNamed(name, change)), ...current])].map((it) =>
      coverageOf(it, sort),
    ),
    unreadable: change.changed
      .flatMap((path) => head.modules.get(path)?.faults ?? [])
      .map((it) => ({ ...it, file: shown(it.file) })),
    notChecked: change.changed
      .filter((path) => !readable.includes(path))
      .map(
        (path) =>
          `A file of ${resourceOfModule(path)} does not parse, here or at the base, so the two were not compared.`,
      ),
  };
  return withLines(findings, (resource, field = '') => {
    const at = current.find(({ path }) => resourceOfModule(path) === resource)?.fields.get(field)?.at;
    return at && { ...at, file: shown(at.file) };
  });
}
