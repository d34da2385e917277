// Which fields a change adds or alters, and so must test and document.
import {
  type Field,
  providersOf,
  RESOURCE_KINDS,
  type ResourceSchema,
  type Schema,
  splitResourceName,
} from '../../model/schema.ts';

export interface ResourceChange {
  resource: string;
  schema: ResourceSchema;
  isNew: boolean;
  added: string[];
  changed: string[];
}

const FLAGS = ['computed', 'sensitive', 'writeOnly', 'minItems', 'maxItems'] as const;

function differs(before: Field, after: Field): boolean {
  if (before.type !== after.type || before.settable !== after.settable) return true;
  // Where a block turns into an attribute or back, its fields lose or gain their flags without having changed.
  if (before.kind !== after.kind) return false;
  // A test that sets a field says nothing about its having become optional.
  return (after.required && !before.required) || FLAGS.some((flag) => before[flag] !== after[flag]);
}

export function changedResources(oldSchema: Schema, newSchema: Schema): ResourceChange[] {
  const changes: ResourceChange[] = [];
  for (const resource of [...newSchema.keys()].sort()) {
    const schema = newSchema.get(resource);
    if (!schema || !RESOURCE_KINDS.includes(splitResourceName(resource).kind)) continue;
    const old = oldSchema.get(resource);
    const added: string[] = [];
    const changed: string[] = [];
    for (const [path, field] of schema.fields) {
      const before = old?.fields.get(path);
      if (!before) added.push(path);
      else if (differs(before, field)) changed.push(path);
    }
    if (old && added.length + changed.length === 0) continue;
    changes.push({ resource, schema, isNew: !old, added: added.sort(), changed: changed.sort() });
  }
  return changes;
}

/** Narrows two schemas to the providers that both describe, so that the others do not count as added or removed. */
export function comparable(oldSchema: Schema, newSchema: Schema): [Schema, Schema] {
  const inNew = providersOf(newSchema);
  const shared = [...providersOf(oldSchema)].filter((provider) => inNew.has(provider));
  const narrowed = (schema: Schema): Schema =>
    shared.length === 0 ? schema : new Map([...schema].filter(([, { provider }]) => shared.includes(provider)));
  return [narrowed(oldSchema), narrowed(newSchema)];
}
