// Which project a write to a Google API lands in.
import { unescape as decodePercent } from 'node:querystring';
import type { Exchange, HttpRequest } from '../../model/exchange.ts';
import { parseJson, stringAt } from '../../text/json.ts';

function ownersInName(name: string): string[] {
  const projects = [...name.matchAll(/(?:^|\/)projects\/((?:[\w.-]+\.[a-z]+:)?[^/:]+)/g)].map(([, id = '']) =>
    // IAM takes `-` for "the project of this service account".
    id === '-' ? (/@([^./]+)\.iam\./.exec(name)?.[1] ?? id) : id,
  );
  return [...projects, ...(name.match(/\b(organizations|folders|billingAccounts)\/[^/:]+/g) ?? [])];
}

export function ownersOf({ url, body }: HttpRequest): string[] {
  const { pathname, searchParams } = new URL(url);
  const json = parseJson(body);
  const names = [decodePercent(pathname), searchParams.get('parent'), stringAt(json, 'parent'), stringAt(json, 'name')];
  const ids = [...searchParams.getAll('project'), ...searchParams.getAll('projectId'), stringAt(json, 'projectId')];
  return [...names.flatMap((name) => ownersInName(name ?? '')), ...ids.flatMap((id) => id || [])];
}

/** Learns a project's number from the answer to a lookup of the project, since later writes may name it by number. */
export function aliasIn({ request, response }: Exchange): { project: string; alias: string } | undefined {
  if (!/^https:\/\/cloudresourcemanager\.[^/]+\/v\w+\/projects\/[^/]+$/.test(request.url)) return undefined;
  const json = parseJson(response.body);
  const project = stringAt(json, 'projectId');
  const alias = stringAt(json, 'projectNumber') ?? stringAt(json, 'name')?.match(/^projects\/(\d+)$/)?.[1];
  return project && alias ? { project, alias } : undefined;
}
