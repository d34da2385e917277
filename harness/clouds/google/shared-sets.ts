// What many Terraform resources change together: an IAM policy, and a project's enabled services.
import type { HttpRequest, HttpResponse } from '../../model/exchange.ts';
import type { SetChange, SharedSetRules } from '../../model/traffic.ts';
import { isJsonObject, type Json, type JsonObject, jsonAt, listAt, parseJson, stringAt } from '../../text/json.ts';
import { plainUrlOf } from '../rest.ts';

function objectIn(json: Json | undefined): JsonObject {
  return isJsonObject(json) ? json : {};
}

const withBody = (answer: HttpResponse, json: Json): HttpResponse => ({
  ...answer,
  body: Buffer.from(JSON.stringify(json)),
});

/** The same text for the same value, whatever the order of its keys. */
const textOf = (json: Json): string =>
  JSON.stringify(json, (_key, value: Json) =>
    isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value,
  );

/** An item for each member of each binding, and one for each audit config. */
function itemsOfPolicy(policy: Json | undefined): Set<string> {
  const grants = listAt(policy, 'bindings').flatMap((binding) => {
    const { members: _members, ...grant } = objectIn(binding);
    return listAt(binding, 'members').map((member) => textOf({ ...grant, member }));
  });
  return new Set([...grants, ...listAt(policy, 'auditConfigs').map((auditConfig) => textOf({ auditConfig }))]);
}

function policyOfItems(items: Iterable<string>): JsonObject {
  const bindings = new Map<string, JsonObject & { members: Json[] }>();
  const auditConfigs: Json[] = [];
  for (const item of items) {
    const { member, auditConfig, ...grant } = objectIn(parseJson(item));
    if (auditConfig !== undefined) auditConfigs.push(auditConfig);
    if (member === undefined) continue;
    const binding = bindings.get(textOf(grant)) ?? { ...grant, members: [] };
    binding.members.push(member);
    bindings.set(textOf(grant), binding);
  }
  return { bindings: [...bindings.values()], auditConfigs };
}

/** Cloud Storage takes the policy itself, and other APIs an object that holds it. */
function policyIn({ body }: HttpRequest): JsonObject {
  const json = parseJson(body);
  return objectIn(jsonAt(json, 'policy') ?? json);
}

export const iamPolicies: SharedSetRules = {
  nameOf: (request) =>
    /^(.+)(?:[:/][gs]etIamPolicy|(?<=\/b\/[^/]+)\/iam)$/.exec(plainUrlOf(request))?.[1]?.concat('/iamPolicy'),
  changesIn(write, known) {
    const before = itemsOfPolicy(known && parseJson(known.body));
    const after = itemsOfPolicy(policyIn(write));
    const added = [...after].filter((item) => !before.has(item));
    const removed = [...before].filter((item) => !after.has(item));
    return [...added, ...removed].map((item) => ({ item, isAdded: after.has(item) }));
  },
  optionsIn(write) {
    const { version = null, etag } = policyIn(write);
    const updateMask = stringAt(parseJson(write.body), 'updateMask') ?? null;
    return textOf({ version, hasEtag: etag !== undefined, updateMask });
  },
  withChanges(answer, changes) {
    const policy = objectIn(parseJson(answer.body));
    const items = itemsOfPolicy(policy);
    for (const { item, isAdded } of changes) {
      if (isAdded) items.add(item);
      else items.delete(item);
    }
    return withBody(answer, { ...policy, ...policyOfItems(items) });
  },
};

const SERVICES =
  /^(https:\/\/serviceusage\.[^/]+\/[^/]+\/projects\/[^/]+\/services)(?::batchEnable|\/([^/]+):enable)?$/;

/** The provider collects the services of a few seconds into one request. It disables them one by one. */
export const enabledServices: SharedSetRules = {
  nameOf: (request) => SERVICES.exec(plainUrlOf(request))?.[1],
  changesIn(write): SetChange[] {
    const single = SERVICES.exec(plainUrlOf(write))?.[2];
    const services = single === undefined ? listAt(parseJson(write.body), 'serviceIds') : [single];
    return services.map((service) => ({ item: String(service), isAdded: true }));
  },
  optionsIn: () => '',
  withChanges(answer, changes) {
    const json = objectIn(parseJson(answer.body));
    if (json.services === undefined) return answer;
    const isAbsent = (service: Json): boolean =>
      changes.some(({ item, isAdded }) => !isAdded && stringAt(service, 'name')?.endsWith(`/${item}`));
    return withBody(answer, { ...json, services: listAt(json, 'services').filter((service) => !isAbsent(service)) });
  },
};
