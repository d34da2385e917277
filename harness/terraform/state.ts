// Terraform's state file, read and written directly, which saves a command in every step.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isJsonObject, type Json, type JsonObject, parseJson } from '../text/json.ts';

export type Instance = JsonObject & { index_key?: string | number; attributes?: JsonObject; deposed?: string };

export type Resource = JsonObject & {
  module?: string;
  mode: string;
  type: string;
  name: string;
  provider: string;
  instances: Instance[];
};

export interface State {
  version: number;
  serial: number;
  outputs?: Record<string, { value: Json; sensitive?: boolean }>;
  resources: Resource[];
}

/** Attributes by path, such as `node_config.0.machine_type`, with `#` for a list's size and `%` for a map's. */
export type FlatAttributes = Map<string, string>;

export function readState(file: string): State {
  const state = existsSync(file) ? (parseJson(readFileSync(file)) as Partial<State> | undefined) : undefined;
  return { version: 4, serial: 0, resources: [], ...state };
}

export const writeState = (file: string, state: State): void => writeFileSync(file, JSON.stringify(state));

export function addressOf({ module, mode, type, name }: Resource, instance?: Instance): string {
  const index = instance?.index_key === undefined ? '' : `[${JSON.stringify(instance.index_key)}]`;
  return [module, mode === 'data' ? 'data' : undefined, type, name].filter(Boolean).join('.') + index;
}

/** How the state holds an attribute that may be of any type. */
function isTypedValue(value: Json | undefined): value is JsonObject {
  if (!isJsonObject(value) || Object.keys(value).join() !== 'value,type') return false;
  return Array.isArray(value.type) || ['string', 'number', 'bool'].includes(String(value.type));
}

export function flatten(value: Json | undefined, path = '', into: FlatAttributes = new Map()): FlatAttributes {
  const under = (key: string | number): string => (path === '' ? String(key) : `${path}.${key}`);
  if (isTypedValue(value)) return flatten(value.value, path, into);
  if (Array.isArray(value) || isJsonObject(value)) {
    const children = Object.entries(value);
    if (path !== '') into.set(under(Array.isArray(value) ? '#' : '%'), String(children.length));
    for (const [key, child] of children) flatten(child, under(key), into);
  } else if (value !== null && value !== undefined) {
    into.set(path, String(value));
  }
  return into;
}

/** The attributes of each resource and data source by address, and of each output as `output.NAME`. */
export function valuesByAddress({ resources, outputs = {} }: State): Map<string, JsonObject> {
  const ofResources = resources.flatMap((resource) =>
    resource.instances
      .filter(({ deposed }) => deposed === undefined)
      .map((instance) => [addressOf(resource, instance), instance.attributes ?? {}] as const),
  );
  const ofOutputs = Object.entries(outputs).map(([name, { value }]) => [`output.${name}`, { value }] as const);
  return new Map<string, JsonObject>([...ofResources, ...ofOutputs]);
}

export const managedAddresses = ({ resources }: State): string[] =>
  resources
    .filter(({ mode }) => mode === 'managed')
    .flatMap((resource) => resource.instances.map((instance) => addressOf(resource, instance)));
