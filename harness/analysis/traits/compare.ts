// Compares what the Go source of both sides says of each field, beyond the schemas.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { newCodebase, withReplaced } from '../../go/code/codebase.ts';
import { ProviderSource } from '../../go/schemas/source.ts';
import type { BreakingChange, SourceLine, Unjudged } from '../../model/findings.ts';
import {
  parentOf,
  RESOURCE_KINDS,
  type ResourceSchema,
  resourceName,
  type Schema,
  splitResourceName,
} from '../../model/schema.ts';
import type { ResourceSource } from '../../model/traits.ts';
import { pathFrom } from '../../text/paths.ts';
import { filesAtBase } from '../git/base-files.ts';
import type { Repository } from '../git/repository.ts';
import type { LineOf } from '../lines.ts';
import { FROM_THE_SDK } from '../schema/exemptions.ts';
import { judgeField, type ResourceSide } from './rules.ts';
import { firstAdded, strayChanges } from './unread-code.ts';

export interface SourceReview {
  breakingChanges: BreakingChange[];
  unjudged: Unjudged[];
  /** The resources of both schemas whose definition is not in the source. */
  notFound: string[];
  /** Where the change declares a field, or else the block or the resource around it. Known where its code changed. */
  lineOf: LineOf;
}

const isProviderCode = (path: string): boolean =>
  /(?<!_test)\.go$/.test(path) && !/(^|\/)(vendor|testdata|[._][^/]*)(\/|$)/.test(path);

interface Sides {
  base: ProviderSource;
  head: ProviderSource;
  /** The files that both sides have and that differ, and the new ones that run by themselves. */
  edited: string[];
}

async function openSides(repository: Repository, types: ReadonlySet<string>): Promise<Sides | undefined> {
  const { folder, git } = repository;
  const atBase = await filesAtBase(repository, isProviderCode);
  const changed = new Map([...atBase].filter(([path]) => !pathFrom(folder, path).startsWith('../')));
  if (changed.size === 0) return undefined;
  const listed = (await git('ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', '*.go')) ?? '';
  const paths = [...new Set(listed.split('\0').filter(isProviderCode))]
    .map((path) => join(folder, path))
    .filter(existsSync)
    .sort();
  const head = await newCodebase();
  const hasInit = (path: string): boolean => head.file(path).declarations.has('init');
  return {
    base: new ProviderSource(head.withFiles(changed), withReplaced(paths, changed), types),
    head: new ProviderSource(head, paths, types),
    edited: paths.filter((path) => changed.has(path) && (changed.get(path) !== undefined || hasInit(path))),
  };
}

/** Of several definitions under one name, the one whose fields are most like those that the provider serves. */
function sideOf(
  resource: string,
  { fields }: ResourceSchema,
  sources: readonly ResourceSource[],
): ResourceSide | undefined {
  const likeness = (source: ResourceSource): number =>
    [...source.fields.keys()].reduce((sum, path) => sum + (fields.has(path) ? 1 : -1), 0);
  const [source] = sources.filter((it) => it.resource === resource).sort((a, b) => likeness(b) - likeness(a));
  return source && { schema: fields, source };
}

function compareResource(
  resource: string,
  old: ResourceSide,
  now: ResourceSide,
): Pick<SourceReview, 'breakingChanges' | 'unjudged'> {
  const doubt = now.source.doubt ?? old.source.doubt;
  const unjudged: Unjudged[] = doubt ? [{ resource, reason: doubt.message, at: doubt.at }] : [];
  const breakingChanges: BreakingChange[] = [];
  // Where the same code is passed over on both sides, what differs is still the change's doing.
  if (old.source.doubt?.message !== now.source.doubt?.message) return { breakingChanges, unjudged };

  for (const [path, field] of now.schema) {
    const oldField = old.schema.get(path);
    if (!oldField?.settable || !field.settable || FROM_THE_SDK.test(path)) continue;
    const [before, after] = [old.source.fields.get(path), now.source.fields.get(path)];
    if (before && after) {
      const judgement = judgeField({
        path,
        before: { ...oldField, ...before },
        after: { ...field, ...after },
        old,
        now,
      });
      breakingChanges.push(...judgement.breaks.map((found) => ({ resource, ...found })));
      const reasons = judgement.unjudged.map((rule) => `the code that decides ${rule} cannot be worked out`);
      unjudged.push(...reasons.map((reason) => ({ resource, field: path, reason, at: after.at })));
    } else if (
      field.kind !== 'inferred' &&
      !unjudged.some((it) => it.field === undefined || path.startsWith(`${it.field}.`))
    ) {
      unjudged.push({ resource, field: path, reason: 'its declaration cannot be worked out', at: now.source.at });
    }
  }
  const forcing = firstAdded(old.source.unreadForcings, now.source.unreadForcings);
  const reason = 'its CustomizeDiff changed, and the fields for which it may force a replacement cannot be worked out';
  if (forcing) unjudged.push({ resource, reason, at: forcing.at });
  return { breakingChanges, unjudged };
}

function lineIn(source: ResourceSource | undefined, path: string): SourceLine | undefined {
  return path === '' ? source?.at : (source?.fields.get(path)?.at ?? lineIn(source, parentOf(path)));
}

/** Undefined where the change is to no Go code. */
export async function reviewSource(
  repository: Repository,
  before: Schema,
  after: Schema,
): Promise<SourceReview | undefined> {
  const names = [...after.keys()].map(splitResourceName).filter(({ kind }) => RESOURCE_KINDS.includes(kind));
  const types = new Set(names.map(({ type }) => type).sort());
  const sides = await openSides(repository, types);
  if (!sides) return undefined;
  const { base, head } = sides;

  const current = new Map<string, ResourceSource>();
  const relative = (at: SourceLine | undefined): SourceLine | undefined =>
    at && { ...at, file: pathFrom(repository.folder, at.file) };
  const review: SourceReview = {
    breakingChanges: [],
    unjudged: strayChanges(base, head, sides.edited).map((it) => ({ ...it, at: relative(it.at) })),
    notFound: [],
    lineOf: (resource, field = '') => relative(lineIn(current.get(resource), field)),
  };
  for (const type of types) {
    if (head.lineOfDefinition(type) && head.isSameAs(base, type)) continue;
    const [oldSources, sources] = [base.read(type), head.read(type)];
    for (const resource of RESOURCE_KINDS.map((kind) => resourceName(kind, type))) {
      const [oldSchema, schema] = [before.get(resource), after.get(resource)];
      const now = schema && sideOf(resource, schema, sources);
      if (now) current.set(resource, now.source);
      if (!oldSchema || !schema) continue;
      const old = sideOf(resource, oldSchema, oldSources);
      if (!old || !now) {
        const at = relative(head.lineOfDefinition(type));
        if (at) review.unjudged.push({ resource, reason: 'its definition cannot be worked out', at });
        else review.notFound.push(resource);
        continue;
      }
      const { breakingChanges, unjudged } = compareResource(resource, old, now);
      review.breakingChanges.push(...breakingChanges.map((it) => ({ ...it, at: relative(it.at) })));
      review.unjudged.push(...unjudged.map((it) => ({ ...it, at: relative(it.at) })));
    }
  }
  return review;
}
