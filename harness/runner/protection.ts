// Protections from deletion that a provider enforces by itself, from what the state says.
import type { Instance, State } from '../terraform/state.ts';

/** Fits the words with which a provider declines. */
export const PROTECTION = /deletion[_ ](protection|policy)/i;

function unprotected(instance: Instance): Instance {
  if (instance.attributes === undefined) return instance;
  const attributes = { ...instance.attributes };
  if (attributes.deletion_protection === true) attributes.deletion_protection = false;
  if (attributes.deletion_policy === 'PREVENT') attributes.deletion_policy = 'DELETE';
  return { ...instance, attributes };
}

export const withoutProtection = (state: State): State => ({
  ...state,
  resources: state.resources.map((resource) => ({ ...resource, instances: resource.instances.map(unprotected) })),
});
