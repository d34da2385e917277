// Every breaking change that two schemas can show, each with what it breaks for users.
import type { BreakingChange, BreakingRule } from '../../model/findings.ts';
import { type Field, parentOf, type ResourceSchema, type Schema, splitResourceName } from '../../model/schema.ts';

export const NOT_IN_SCHEMAS =
  'A schema does not show a changed default, a new ForceNew, a removed diff suppression, a new ExactlyOneOf or ' +
  'stricter validation, so these breaking changes were not checked. An upgrade test, whose steps name the old and ' +
  'the new version in providers, finds them.';

type Break = [rule: BreakingRule, message: string];
type FieldRule = (before: Field, after: Field) => Break | false;

const isAttribute = ({ kind }: Field): boolean => kind === 'attribute' || kind === 'nested-attribute';
const bothAre = (kind: Field['kind'], before: Field, after: Field): boolean =>
  before.kind === kind && after.kind === kind;
const hasLimits = (before: Field, after: Field): boolean =>
  after.settable && (bothAre('block', before, after) || bothAre('nested-attribute', before, after));

const FIELD_RULES: FieldRule[] = [
  (before, after) =>
    before.type !== after.type && [
      'type-changed',
      `The type changed from ${before.type} to ${after.type}: values and references written for the old type may fail.`,
    ],
  (before, after) =>
    !before.required &&
    after.required &&
    before.kind !== 'inferred' &&
    // Between two blocks, this is a minimum that grew.
    !bothAre('block', before, after) && ['optional-to-required', 'It became required: configs that leave it out fail.'],
  (before, after) =>
    before.settable &&
    !after.settable && ['became-computed-only', 'Only the provider may set it now: configs that set it fail.'],
  (before, after) =>
    before.computed === true &&
    after.computed === false &&
    !after.required && [
      'no-longer-computed',
      'It is no longer computed: configs that leave it out get a plan that removes the value that the API chose.',
    ],
  (before, after) =>
    before.kind === 'block' &&
    after.kind === 'nested-attribute' &&
    after.settable && ['block-syntax-changed', 'The block became an attribute: configs must now write it with "=".'],
  (before, after) =>
    isAttribute(before) &&
    before.settable &&
    after.kind === 'block' && ['block-syntax-changed', 'The attribute became a block: configs that use "=" fail.'],
  (before, after) =>
    hasLimits(before, after) &&
    after.minItems > before.minItems && [
      'min-items-grew',
      `The minimum number of items grew from ${before.minItems} to ${after.minItems}: configs with fewer fail.`,
    ],
  (before, after) =>
    hasLimits(before, after) &&
    after.type !== 'object' &&
    after.maxItems < before.maxItems && [
      'max-items-shrank',
      `The maximum number of items fell from ${before.maxItems === Infinity ? 'no limit' : before.maxItems} to ` +
        `${after.maxItems}: configs with more fail.`,
    ],
  (before, after) =>
    isAttribute(before) &&
    isAttribute(after) &&
    !before.sensitive &&
    after.sensitive && [
      'became-sensitive',
      'It became sensitive: outputs that show it fail until they are marked sensitive, and so does a for_each over it.',
    ],
  (before, after) =>
    isAttribute(after) &&
    !before.writeOnly &&
    after.writeOnly && [
      'became-write-only',
      'It became write-only: it leaves the state, and references to it are null.',
    ],
];

export function findBreakingChanges(oldSchema: Schema, newSchema: Schema): BreakingChange[] {
  return [...oldSchema]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([resource, before]): BreakingChange[] => {
      const after = newSchema.get(resource);
      const whole = breakOfWhole(resource, before, after);
      const paths = after ? [...new Set([...before.fields.keys(), ...after.fields.keys()])].sort() : [];
      return [
        ...(whole ? [{ resource, rule: whole[0], message: whole[1] }] : []),
        ...paths.flatMap((field) =>
          breaksOfField(field, before.fields, after?.fields).map(([rule, message]) => ({
            resource,
            field,
            rule,
            message,
          })),
        ),
      ];
    });
}

function breakOfWhole(resource: string, before: ResourceSchema, after: ResourceSchema | undefined): Break | false {
  const { kind } = splitResourceName(resource);
  if (after) {
    const message = `The schema version fell from ${before.version} to ${after.version}: existing state cannot be read.`;
    return after.version < before.version && ['schema-version-fell', message];
  }
  if (kind === 'data') return ['data-source-removed', 'The data source was removed: configs that read it fail.'];
  return kind !== 'provider' && ['resource-removed', 'The resource was removed: configs that use it fail.'];
}

type Fields = ReadonlyMap<string, Field>;

function breaksOfField(path: string, oldFields: Fields, newFields: Fields = new Map()): Break[] {
  const [before, after] = [oldFields.get(path), newFields.get(path)];
  const [oldParent, newParent] = [oldFields.get(parentOf(path)), newFields.get(parentOf(path))];
  // What happens to a parent is said once, and not again for each field in it.
  if (path.includes('.') && !(oldParent?.type.endsWith('object') && newParent?.type.endsWith('object'))) return [];
  if (!after) return [['field-removed', 'The field was removed: configs that set it or refer to it fail.']];
  if (!before) return oldParent?.settable === false ? [] : breaksOfNewField(after, oldParent);
  // The SDK calls `id` optional though nobody may set it; the plugin framework does not.
  if (path === 'id' && before.computed && after.computed) return [];
  const inherited = oldParent?.settable === false || newParent?.settable === false;
  return FIELD_RULES.map((rule) => rule(before, after))
    .filter((found) => found !== false)
    .filter(([rule]) => !inherited || ['type-changed', 'became-sensitive'].includes(rule));
}

function breaksOfNewField(field: Field, oldParent: Field | undefined): Break[] {
  if (!field.settable) return [];
  if (field.required) return [['new-required-field', 'The field is new and required: every existing config lacks it.']];
  if (field.kind !== 'inferred' || oldParent?.kind === 'block') return [];
  return [
    [
      'object-type-grew',
      'The field is new in an object type: configs that write the object with "=" must list every field, and fail.',
    ],
  ];
}
