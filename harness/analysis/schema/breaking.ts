// Every breaking change that two schemas can show, each with what it breaks for users.
import type { BreakingChange, BreakingRule } from '../../model/findings.ts';
import {
  type BlockKind,
  type Field,
  parentOf,
  type ResourceSchema,
  type Schema,
  splitResourceName,
} from '../../model/schema.ts';

type Break = Pick<BreakingChange, 'rule' | 'message'>;

interface FieldRule {
  rule: BreakingRule;
  applies(before: Field, after: Field): boolean;
  message(before: Field, after: Field): string;
}

const isAttribute = ({ kind }: Field): boolean => kind === 'attribute' || kind === 'nested-attribute';
const bothAre = (kind: Field['kind'], before: Field, after: Field): boolean =>
  before.kind === kind && after.kind === kind;
const hasLimits = (before: Field, after: Field): boolean =>
  before.settable && after.settable && (bothAre('block', before, after) || bothAre('nested-attribute', before, after));

const FIELD_RULES: FieldRule[] = [
  {
    rule: 'type-changed',
    applies: (before, after) => before.type !== after.type,
    message: (before, after) =>
      `The type changed from ${before.type} to ${after.type}: values and references written for the old type may fail.`,
  },
  {
    rule: 'optional-to-required',
    // A block that becomes required is reported as a minimum that grew.
    applies: (before, after) =>
      !before.required && after.required && before.kind !== 'inferred' && !bothAre('block', before, after),
    message: () => 'It became required: configs that leave it out fail.',
  },
  {
    rule: 'became-computed-only',
    applies: (before, after) => before.settable && !after.settable,
    message: () => 'Only the provider may set it now: configs that set it fail.',
  },
  {
    rule: 'no-longer-computed',
    applies: (before, after) =>
      before.settable && before.computed === true && after.computed === false && !after.required,
    message: () =>
      'It is no longer computed: configs that leave it out get a plan that removes the value that the API chose.',
  },
  {
    rule: 'block-syntax-changed',
    applies: (before, after) => before.kind === 'block' && after.kind === 'nested-attribute' && after.settable,
    message: () => 'The block became an attribute: configs must now write it with "=".',
  },
  {
    rule: 'block-syntax-changed',
    applies: (before, after) => isAttribute(before) && before.settable && after.kind === 'block',
    message: () => 'The attribute became a block: configs that use "=" fail.',
  },
  {
    rule: 'min-items-grew',
    applies: (before, after) => hasLimits(before, after) && after.minItems > before.minItems,
    message: (before, after) =>
      `The minimum number of items grew from ${before.minItems} to ${after.minItems}: configs with fewer fail.`,
  },
  {
    rule: 'max-items-shrank',
    applies: (before, after) => hasLimits(before, after) && after.type !== 'object' && after.maxItems < before.maxItems,
    message: (before, after) =>
      `The maximum number of items fell from ${before.maxItems === Infinity ? 'no limit' : before.maxItems} to ` +
      `${after.maxItems}: configs with more fail.`,
  },
  {
    rule: 'became-sensitive',
    applies: (before, after) => isAttribute(before) && isAttribute(after) && !before.sensitive && after.sensitive,
    message: () =>
      'It became sensitive: outputs that show it fail until they are marked sensitive, and so does a for_each over it.',
  },
  {
    rule: 'became-write-only',
    applies: (before, after) => isAttribute(after) && !before.writeOnly && after.writeOnly,
    message: () => 'It became write-only: it leaves the state, and references to it are null.',
  },
];

/** The rules that also hold inside a parent that no config can set, because they break references to the field. */
const RULES_FOR_OUTPUTS: BreakingRule[] = ['type-changed', 'became-sensitive'];

export function findBreakingChanges(oldSchema: Schema, newSchema: Schema): BreakingChange[] {
  return [...oldSchema]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([resource, before]) => {
      const after = newSchema.get(resource);
      const breaks = after ? breaksOfResource(before, after) : breaksOfRemoval(resource, newSchema);
      return breaks.map((found) => ({ resource, ...found }));
    });
}

const REMOVALS: Record<Exclude<BlockKind, 'provider'>, Break> = {
  resource: { rule: 'resource-removed', message: 'The resource was removed: configs that use it fail.' },
  data: { rule: 'data-source-removed', message: 'The data source was removed: configs that read it fail.' },
  ephemeral: { rule: 'resource-removed', message: 'The ephemeral resource was removed: configs that use it fail.' },
  list: { rule: 'list-resource-removed', message: 'The list resource was removed: queries that use it fail.' },
  action: { rule: 'action-removed', message: 'The action was removed: configs that use it fail.' },
  function: { rule: 'function-removed', message: 'The function was removed: configs that call it fail.' },
  identity: { rule: 'identity-removed', message: 'The resource lost its identity: imports by identity fail.' },
};

function breaksOfRemoval(resource: string, newSchema: Schema): Break[] {
  const { kind, type } = splitResourceName(resource);
  const wentWithResource = kind === 'identity' && !newSchema.has(type);
  return kind === 'provider' || wentWithResource ? [] : [REMOVALS[kind]];
}

function breaksOfResource(before: ResourceSchema, after: ResourceSchema): Omit<BreakingChange, 'resource'>[] {
  const paths = [...new Set([...before.fields.keys(), ...after.fields.keys()])].sort();
  const ofFields = paths.flatMap((field) =>
    breaksOfField(field, before.fields, after.fields).map((found) => ({ field, ...found })),
  );
  if (after.version >= before.version) return ofFields;
  const message = `The schema version fell from ${before.version} to ${after.version}: existing state cannot be read.`;
  return [{ rule: 'schema-version-fell', message }, ...ofFields];
}

type Fields = ReadonlyMap<string, Field>;

const holdsObjects = (field: Field | undefined): boolean => field?.type.endsWith('object') ?? false;

function breaksOfField(path: string, oldFields: Fields, newFields: Fields): Break[] {
  const before = oldFields.get(path);
  const after = newFields.get(path);
  const oldParent = oldFields.get(parentOf(path));
  const newParent = newFields.get(parentOf(path));
  // A parent that was added, removed or made a scalar is reported once, and not again for each field in it.
  if (path.includes('.') && !(holdsObjects(oldParent) && holdsObjects(newParent))) return [];
  if (!after) {
    return [{ rule: 'field-removed', message: 'The field was removed: configs that set it or refer to it fail.' }];
  }
  if (!before) return oldParent?.settable === false ? [] : breaksOfNewField(after, oldParent);
  // The SDK calls `id` optional though nobody may set it; the plugin framework does not.
  if (path === 'id' && before.computed && after.computed) return [];
  const isInOutput = oldParent?.settable === false || newParent?.settable === false;
  return FIELD_RULES.filter(({ rule }) => !isInOutput || RULES_FOR_OUTPUTS.includes(rule))
    .filter(({ applies }) => applies(before, after))
    .map(({ rule, message }) => ({ rule, message: message(before, after) }));
}

function breaksOfNewField(field: Field, oldParent: Field | undefined): Break[] {
  if (!field.settable) return [];
  if (field.required) {
    return [{ rule: 'new-required-field', message: 'The field is new and required: every existing config lacks it.' }];
  }
  if (field.kind !== 'inferred' || oldParent?.kind === 'block') return [];
  const message =
    'The field is new in an object type: configs that write the object with "=" must list every field, and fail.';
  return [{ rule: 'object-type-grew', message }];
}
