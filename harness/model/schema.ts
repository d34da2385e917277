// A provider's schema, flattened to the dotted paths that reviews speak of.

export interface Field {
  /** `inferred`: a part of an attribute's object type, for which the schema has no flags. It has its parent's. */
  kind: 'attribute' | 'block' | 'nested-attribute' | 'inferred';
  /** Such as `string` or `list of object`. */
  type: string;
  required: boolean;
  /** False where only the provider sets it, or a parent of it. */
  settable: boolean;
  /** Undefined where the schema does not say, as for every block. */
  computed?: boolean;
  sensitive: boolean;
  writeOnly: boolean;
  /** True also where a parent is. */
  deprecated: boolean;
  minItems: number;
  /** Infinity where there is no limit. */
  maxItems: number;
  isParent: boolean;
}

export interface ResourceSchema {
  /** The provider's short name, such as `google-beta`. */
  provider: string;
  /** The version of the state's format. */
  version: number;
  /** By path, each parent before its children. */
  fields: Map<string, Field>;
}

/** By name: `TYPE` for a resource, `provider.NAME` for the provider block, and `KIND.NAME` for the rest, as in `data.TYPE`. */
export type Schema = Map<string, ResourceSchema>;

/** The paths of the fields that are sensitive or write-only, by the same names. */
export type SensitivePaths = ReadonlyMap<string, readonly string[]>;

export type BlockKind = 'resource' | 'data' | 'ephemeral' | 'provider' | 'list' | 'action' | 'function' | 'identity';

/** The kinds that are asked for tests and docs, and whose source is read. */
export const RESOURCE_KINDS: readonly BlockKind[] = ['resource', 'data', 'ephemeral'];

export const resourceName = (kind: string, type: string): string => (kind === 'resource' ? type : `${kind}.${type}`);

export function splitResourceName(name: string): { kind: BlockKind; type: string } {
  const [, kind = 'resource', type = name] =
    /^(data|ephemeral|provider|list|action|function|identity)\.(.*)$/s.exec(name) ?? [];
  return { kind: kind as BlockKind, type };
}

/** Empty for a field at the top. */
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('.')));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('.') + 1);

export const providersOf = (schema: Schema): Set<string> =>
  new Set([...schema.values()].map(({ provider }) => provider));
