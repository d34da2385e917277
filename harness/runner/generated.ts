// Gives `random`, `time` and `tls` resources their recorded values, by putting them into the state before the apply.
// The provider protocol carries no address, so only the state can tell two resources with the same arguments apart.
import { isDeepStrictEqual } from 'node:util';
import type { Secret } from '../model/cloud.ts';
import { addressOf, type Instance, type Resource, type State } from '../terraform/state.ts';
import type { JsonObject } from '../text/json.ts';

export const GENERATING_PROVIDERS = ['random', 'time', 'tls'];

export const SECRET_ATTRIBUTES: Record<string, readonly string[]> = {
  random_password: ['result', 'bcrypt_hash'],
  random_bytes: ['base64', 'hex'],
  tls_private_key: ['private_key_pem', 'private_key_pem_pkcs8', 'private_key_openssh'],
};

const isGenerated = ({ mode, provider }: Resource): boolean =>
  mode === 'managed' && GENERATING_PROVIDERS.some((name) => provider.includes(`/hashicorp/${name}"`));

/** The `random`, `time` and `tls` resources that a step made or changed. */
export function generatedBetween(before: State, after: State): Resource[] {
  const valuesOf = ({ instances }: Resource): unknown => instances.map((it) => [it.index_key, it.attributes]);
  const earlier = new Map(before.resources.map((resource) => [addressOf(resource), valuesOf(resource)]));
  return after.resources.filter(
    (it) => isGenerated(it) && !isDeepStrictEqual(earlier.get(addressOf(it)), valuesOf(it)),
  );
}

export const secretsAmong = ({ resources }: State): Secret[] =>
  resources.flatMap(({ type, instances }) =>
    instances.flatMap(({ attributes }) =>
      (SECRET_ATTRIBUTES[type] ?? []).map((name) => ({ value: String(attributes?.[name] ?? '') })),
    ),
  );

const HOUR_MS = 3_600_000;

/** The provider would replace a certificate that has expired since it was recorded, and has no key to do it with. */
function withoutExpiry(instance: Instance): Instance {
  const { validity_end_time, validity_period_hours, early_renewal_hours = 0 } = instance.attributes ?? {};
  const renewalAt = Date.parse(String(validity_end_time)) - Number(early_renewal_hours) * HOUR_MS;
  const isDueSoon = renewalAt < Date.now() + HOUR_MS / 4;
  if (!isDueSoon) return instance;
  const end = new Date(Date.now() + Number(validity_period_hours) * HOUR_MS).toISOString();
  return { ...instance, attributes: { ...instance.attributes, validity_end_time: end } };
}

/** `registry` is the host in the provider addresses of the Terraform that runs now, which need not be the recorded one. */
export function withGenerated(state: State, recorded: readonly JsonObject[], registry: string): State {
  const resources = (recorded as Resource[]).map((it) => ({
    ...it,
    provider: it.provider.replace(/"[^/]+/, `"${registry}`),
    instances: it.instances.map(withoutExpiry),
  }));
  const replaced = new Set(resources.map((resource) => addressOf(resource)));
  return { ...state, resources: [...state.resources.filter((it) => !replaced.has(addressOf(it))), ...resources] };
}

/** Drops the `time_sleep` resources, whose destroy would wait for a cloud that a replay does not have. */
export const withoutSleeps = (state: State): State => ({
  ...state,
  resources: state.resources.filter((resource) => !(isGenerated(resource) && resource.type === 'time_sleep')),
});
