// Terraform's state file, read and written directly, which saves a command in every step.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { digitsOf, parseExactJson, stringifyExactJson } from '../text/exact-json.ts';
import { isJsonObject, type Json, type JsonObject } from '../text/json.ts';
import { describeCheckBlock, hasCheckFailed } from './plan.ts';
import type { ValueType } from './types.ts';

export const STATE_FILE = 'terraform.tfstate';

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
  outputs?: Record<string, { value: Json; type: ValueType; sensitive?: boolean }>;
  resources: Resource[];
  /** Of `check` blocks, of pre- and postconditions, and of the validation of variables. */
  check_results?:
    | { object_kind: string; config_addr: string; status: string; objects?: { failure_messages?: string[] }[] | null }[]
    | null;
}

/** Attributes by path, such as `node_config.0.machine_type`, with `#` for a list's size and `%` for a map's. */
export type FlatAttributes = Map<string, string>;

/** A resource, a data source or an output. An output has the one attribute `value`. */
export interface StateEntry {
  attributes: JsonObject;
  /** Absent for an output. */
  resource?: Resource;
}

export function readState(file: string): State {
  const state = existsSync(file) ? (parseExactJson(readFileSync(file, 'utf8')) as Partial<State> | undefined) : {};
  return { version: 4, serial: 0, resources: [], ...state };
}

/** Undefined where the folder has none. */
export const stateFileIn = (folder: string): Buffer | undefined =>
  existsSync(join(folder, STATE_FILE)) ? readFileSync(join(folder, STATE_FILE)) : undefined;

export const writeState = (file: string, state: State): void => writeFileSync(file, stringifyExactJson(state));

export function addressOf({ module, mode, type, name }: Resource, instance?: Instance): string {
  const index = instance?.index_key === undefined ? '' : `[${JSON.stringify(instance.index_key)}]`;
  return [module, mode === 'data' ? 'data' : undefined, type, name].filter(Boolean).join('.') + index;
}

/** How the state holds an attribute that may be of any type. */
export function isTypedValue(value: Json | undefined): value is JsonObject & { value: Json; type: ValueType } {
  if (!isJsonObject(value) || Object.keys(value).join() !== 'value,type') return false;
  return Array.isArray(value.type) || ['string', 'number', 'bool'].includes(String(value.type));
}

/** What is null is left out. */
export function flatten(value: Json | undefined, path = '', into: FlatAttributes = new Map()): FlatAttributes {
  if (value === null || value === undefined) return into;
  if (isTypedValue(value)) return flatten(value.value, path, into);
  const text = typeof value === 'object' ? digitsOf(value) : String(value);
  if (text !== undefined) return into.set(path, text);

  const under = (key: string): string => (path === '' ? key : `${path}.${key}`);
  const children = Object.entries(value);
  if (path !== '') into.set(under(Array.isArray(value) ? '#' : '%'), String(children.length));
  for (const [key, child] of children) flatten(child, under(key), into);
  return into;
}

/** Resources and data sources by address, and each output as `output.NAME`. */
export function entriesByAddress({ resources, outputs = {} }: State): Map<string, StateEntry> {
  const entries = new Map<string, StateEntry>();
  for (const resource of resources) {
    for (const instance of resource.instances.filter(({ deposed }) => deposed === undefined)) {
      entries.set(addressOf(resource, instance), { attributes: instance.attributes ?? {}, resource });
    }
  }
  for (const [name, { value, type }] of Object.entries(outputs)) {
    entries.set(`output.${name}`, { attributes: { value: { value, type } } });
  }
  return entries;
}

/** What a destroy has to remove. */
export function managedInstances({ resources }: State): { address: string; id: Json | undefined }[] {
  return resources
    .filter(({ mode }) => mode === 'managed')
    .flatMap((resource) =>
      resource.instances.map((instance) => ({ address: addressOf(resource, instance), id: instance.attributes?.id })),
    );
}

export function withoutInstance(state: State, address: string): State {
  const resources = state.resources.map((resource) => ({
    ...resource,
    instances: resource.instances.filter((instance) => addressOf(resource, instance) !== address),
  }));
  return { ...state, resources: resources.filter(({ instances }) => instances.length > 0) };
}

/** A line for each `check` block that did not hold after the last apply. Terraform only warns of these. */
export function failedCheckBlocks(state: State): string[] {
  const failed = (state.check_results ?? []).filter((it) => it.object_kind === 'check' && hasCheckFailed(it.status));
  return failed.map(({ config_addr, objects }) =>
    describeCheckBlock(config_addr, objects?.flatMap(({ failure_messages = [] }) => failure_messages) ?? []),
  );
}
