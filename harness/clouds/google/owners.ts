// Which project a write to a Google API lands in.
import { unescape as decodePercent } from 'node:querystring';
import type { Exchange, HttpRequest } from '../../model/exchange.ts';
import type { OwnershipRules, Target } from '../../model/ownership.ts';
import { type Json, jsonAt, parseJson, stringAt } from '../../text/json.ts';
import { createdBy } from './traffic.ts';

const STORAGE = 'https://storage.googleapis.com/storage/v1/';
const RESOURCE_MANAGER = /^https:\/\/([\w-]+-)?cloudresourcemanager\./;
/** What stands before a resource's name in a URL, a link or a full resource name. */
const API_PREFIX = /^(https?:)?\/\/[^/]+\/((\w+\/){0,3}?(v\d\w*|beta|alpha)\/)?/;
const PROJECT = /(?:^|\/)projects\/(?!projects\/)((?:[\w.-]+\.[a-z]+:)?[^/:]+)/g;
const CONTAINER = /(?:^|\.com\/)((organizations|folders|billingAccounts|customers)\/([^/:]+))/;

/** IAM's deny policies have a name inside their name, which is encoded twice. */
const relativeName = (link: string): string =>
  decodePercent(decodePercent(link.replace(/\/?(\?.*|$)/, '').replace(API_PREFIX, '')));

const project = (id: string): Target => ({ name: `projects/${id}`, owner: id });

/** For a name such as `tagKeys/1` or `projects/-/serviceAccounts/1`, which does not say whose it is. */
function unowned(name: string, api: string): Target {
  const owner = /^(?:projects\/-\/|locations\/[^/]+\/)?[^/]+\/[^/:]+/.exec(name)?.[0] ?? name;
  return { name, owner, ownerUrl: (owner.startsWith('b/') ? STORAGE : api) + owner };
}

/** `api` is the URL that the names of this API follow. */
function targetsIn(link: string, api: string): Target[] {
  const name = relativeName(link).replace(/^projects\/_\/buckets\//, 'b/');
  // What follows a bucket is the name of an object, however much it looks like a project.
  if (name.startsWith('b/')) return [unowned(name, api)];
  const projects = [...name.matchAll(PROJECT)].flatMap(([, id = '']) =>
    // IAM takes `-` for "the project of this service account".
    id === '-' ? (/@([^./]+)\.iam\./.exec(name)?.[1] ?? []) : id,
  );
  const [, container, kind, id = ''] = CONTAINER.exec(name) ?? [];
  // Apigee's organization has the name of its project. Any other has a number.
  const isApigees = kind === 'organizations' && api.startsWith('https://apigee.');
  const owners = [...(container ? [isApigees ? id : container] : []), ...projects];
  if (owners.length > 0) return owners.map((owner) => ({ name, owner }));
  return name.includes('/') ? [unowned(name, api)] : [];
}

/** The first version of Resource Manager gives a parent as `{ "type": "folder", "id": "1" }`. */
function parentNamedIn(json: Json | undefined): string | undefined {
  const id = stringAt(json, 'parent', 'id');
  return id === undefined ? stringAt(json, 'parent') : `${stringAt(json, 'parent', 'type')}s/${id}`;
}

const apiOf = (url: string): string => API_PREFIX.exec(url)?.[0] ?? '';
const hasOwner = ({ ownerUrl }: Target): boolean => ownerUrl === undefined;

function targetsOf({ url: sentUrl, body }: HttpRequest): Target[] {
  // As the server reads it, with each `..` resolved.
  const { href: url, searchParams: query } = new URL(sentUrl);
  const json = parseJson(body);
  const within = (...links: (string | null | undefined)[]): Target[] =>
    links.flatMap((link) => (link ? targetsIn(link, apiOf(url)) : []));

  // A copy only reads the bucket that its path begins with.
  const inPath = within(url.replace(/\/b\/[^/]+\/o\/[^/]+\/(copyTo|rewriteTo)(?=\/b\/)/, ''));
  if (inPath.some(({ owner }) => owner.startsWith('b/'))) return inPath;
  const makesProject = RESOURCE_MANAGER.test(url) && relativeName(url) === 'projects';
  if (makesProject && parentNamedIn(json)) return within(parentNamedIn(json));

  const parents = within(query.get('parent'), query.get('parentId'), stringAt(json, 'parent'));
  const named = within(stringAt(json, 'name')).filter((it) => hasOwner(it) && it.owner !== '*');
  const ids = [...query.getAll('project'), ...query.getAll('projectId'), stringAt(json, 'projectId')];
  const projects = ids.flatMap((id) => (id ? project(id) : []));
  // A private connection has a path that every customer shares, and belongs to its network.
  const networks = within(query.get('network'), stringAt(json, 'network'), stringAt(json, 'consumerNetwork'));
  const isSharedPath = relativeName(url).startsWith('services/') && networks.length > 0;
  const isCollection = /^locations\/[^/]+\/[^/]+$/.test(relativeName(url)) && parents.length > 0;
  const ofPath = isCollection ? [] : inPath;
  const ofParents = inPath.some(hasOwner) ? parents.filter(hasOwner) : parents;
  return [...(isSharedPath ? networks : ofPath), ...ofParents, ...named, ...projects];
}

function namesMadeIn({ request, response }: Exchange): string[] {
  const json = parseJson(response.body);
  const resource = jsonAt(json, 'response') ?? json;
  const links = [
    createdBy(request),
    ...[json, resource].flatMap((it) => [stringAt(it, 'name'), stringAt(it, 'selfLink')]),
    stringAt(json, 'targetLink'),
    stringAt(json, 'metadata', 'target'),
  ];
  const projectIds = RESOURCE_MANAGER.test(request.url)
    ? [stringAt(resource, 'projectId'), stringAt(resource, 'projectNumber')]
    : [];
  // An object may have any name, such as `b/other-bucket`, and its bucket is all that counts.
  const counted = relativeName(request.url).startsWith('b/') ? [] : links;
  return [
    ...counted.flatMap((link) => (link?.includes('/') ? relativeName(link) : [])),
    ...projectIds.flatMap((id) => (id ? project(id).name : [])),
  ];
}

function parentIn({ request, response }: Exchange): Target | undefined {
  const json = parseJson(response.body);
  const id = stringAt(json, 'projectId') ?? stringAt(json, 'projectNumber');
  return id === undefined ? targetsIn(parentNamedIn(json) ?? '', apiOf(request.url))[0] : project(id);
}

export const ownership: OwnershipRules = {
  targetsOf,
  namesMadeIn,
  parentIn,
  projectNumbers: {
    urlFor: (id) =>
      /^[a-z][^/]*$/i.test(id) ? `https://cloudresourcemanager.googleapis.com/v1/projects/${id}` : undefined,
    numberIn: ({ body }) => stringAt(parseJson(body), 'projectNumber'),
  },
};
