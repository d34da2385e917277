// Finds what tests left in one project, and deletes what is old enough.
import { messageOf } from '../../model/errors.ts';
import { isTestName, type Leftover, type LeftoverKind, type ReadJson } from '../../model/sweep.ts';
import type { Json } from '../../text/json.ts';
import { type ClientOptions, SweepClient } from './client.ts';

const DELETIONS_AT_ONCE = 8;

export interface Swept extends Leftover {
  kind: string;
  ageMs?: number;
  /** `stale`: old enough, and not deleted because the sweep only lists. */
  status: 'stale' | 'too-young' | 'unknown-age' | 'deleted' | 'failed';
  error?: string;
}

export interface ProjectSweep {
  project: string;
  resources: Swept[];
  /** Kinds of which there may be more than `resources` holds. */
  unlisted: { kind: string; error: string }[];
}

export interface SweepOptions extends ClientOptions {
  project: string;
  olderThanMs: number;
  deletes: boolean;
}

export async function sweepProject(options: SweepOptions): Promise<ProjectSweep> {
  const client = new SweepClient(options);
  const answers = new Map<string, Promise<Json>>();
  const readOnce: ReadJson = (url) => {
    const answer = answers.get(url) ?? client.read(url);
    answers.set(url, answer);
    return answer;
  };
  const lists = await Promise.all(options.cloud.sweep.kinds.map((kind) => listKind(kind, readOnce, options)));
  if (options.deletes) {
    // One kind after the other, because a network cannot be deleted while a cluster uses it.
    for (const { found } of lists) await deleteStale(found, client, options);
  }
  return {
    project: options.project,
    resources: lists.flatMap(({ found }) => found),
    unlisted: lists.flatMap(({ kind, error }) => (error === undefined ? [] : [{ kind, error }])),
  };
}

/** The resources at these URLs, whatever their names and ages, one after the other. */
export async function sweepUrls(urls: readonly string[], options: SweepOptions): Promise<ProjectSweep> {
  const client = new SweepClient(options);
  const resources = urls.map((url): Swept => {
    const { host, pathname } = new URL(url);
    return { kind: 'resource', name: pathname, location: host, url, status: 'stale' };
  });
  for (const resource of options.deletes ? resources : []) await deleteOne(resource, client, options);
  return { project: options.project, resources, unlisted: [] };
}

interface List {
  kind: string;
  found: Swept[];
  error?: string;
}

async function listKind({ name: kind, list }: LeftoverKind, read: ReadJson, options: SweepOptions): Promise<List> {
  const found: Swept[] = [];
  try {
    for await (const leftover of list(options.project, read)) {
      const isOfTest = isTestName(leftover.name) || isTestName(leftover.blocks ?? '');
      if (isOfTest) found.push({ kind, ...leftover, ...judgeAge(leftover, options.olderThanMs) });
    }
    return { kind, found };
  } catch (error) {
    return { kind, found, error: messageOf(error) };
  }
}

function judgeAge({ createdAt = '' }: Leftover, olderThanMs: number): Pick<Swept, 'ageMs' | 'status'> {
  const ageMs = Math.max(Date.now() - Date.parse(createdAt), 0);
  // A limit of 0 takes every resource, even one whose age is unknown.
  if (Number.isNaN(ageMs)) return { status: olderThanMs === 0 ? 'stale' : 'unknown-age' };
  return { ageMs, status: ageMs >= olderThanMs ? 'stale' : 'too-young' };
}

async function deleteStale(resources: Swept[], client: SweepClient, options: SweepOptions): Promise<void> {
  // The workers share one iterator, so each resource goes to one of them.
  const queue = resources.filter(({ status }) => status === 'stale').values();
  const work = async (): Promise<void> => {
    for (const resource of queue) await deleteOne(resource, client, options);
  };
  await Promise.all(Array.from({ length: DELETIONS_AT_ONCE }, work));
}

async function deleteOne(resource: Swept, client: SweepClient, { progress }: SweepOptions): Promise<void> {
  progress(`Deleting ${resource.kind} ${resource.name} in ${resource.location}`);
  try {
    await client.delete(resource.url);
    resource.status = 'deleted';
  } catch (error) {
    resource.status = 'failed';
    resource.error = messageOf(error);
  }
}
