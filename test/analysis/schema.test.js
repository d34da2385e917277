import t from 'tap';
import { findBetaLeaks } from '../../dist/analysis/schema/beta-leaks.js';
import { findBreakingChanges } from '../../dist/analysis/schema/breaking.js';
import { changedResources, comparable } from '../../dist/analysis/schema/difference.js';
import { flattenSchema } from '../../dist/analysis/schema/flatten.js';
import { skeletonOf } from '../../dist/analysis/tests/skeleton.js';
import { parseHcl } from '../../dist/hcl/parse.js';
import { block, nested, optional, output, required, schemaJson, schemaOf } from '../support/review.js';

const breaks = (before, after) =>
  findBreakingChanges(schemaOf({ acme_pool: before }), schemaOf({ acme_pool: after })).map(
    ({ field, rule }) => `${field}: ${rule}`,
  );
const defaulted = { ...optional, computed: true };
const inner = { a: optional };
const objects = (members, flags) => ({ type: ['list', ['object', members]], ...flags });

const CASES = {
  'a removed field': [{ x: optional }, {}, 'x: field-removed'],
  'a removed output': [{ x: output }, {}, 'x: field-removed'],
  'a removed block, said once': [{ x: block(inner) }, {}, 'x: field-removed'],
  'a new required field': [{ x: block(inner) }, { x: block({ ...inner, b: required }) }, 'x.b: new-required-field'],
  'a new required block': [{}, { x: block({ a: required }, { min_items: 1 }) }, 'x: new-required-field'],
  'a required field in a new optional block': [{}, { x: block({ a: required }) }],
  'optional to required': [{ x: defaulted }, { x: required }, 'x: optional-to-required'],
  'required to optional': [{ x: required }, { x: optional }],
  'optional to computed-only': [{ x: optional }, { x: output }, 'x: became-computed-only'],
  'a block to computed-only, which makes it an attribute': [
    { x: block({ a: required }) },
    { x: objects({ a: 'string', b: 'string' }, { computed: true }) },
    'x: became-computed-only',
  ],
  'a computed-only attribute to a block': [{ x: objects({ a: 'string' }, { computed: true }) }, { x: block(inner) }],
  'no longer computed': [{ x: defaulted }, { x: optional }, 'x: no-longer-computed'],
  'an output that becomes optional': [{ x: output }, { x: optional }],
  'newly computed': [{ x: optional }, { x: defaulted }],
  'another type': [{ x: optional }, { x: { ...optional, type: 'number' } }, 'x: type-changed'],
  'another element type': [
    { x: { ...optional, type: ['list', 'string'] } },
    { x: { ...optional, type: ['list', 'number'] } },
    'x: type-changed',
  ],
  'a list to a set': [{ x: block(inner) }, { x: block(inner, { nesting_mode: 'set' }) }, 'x: type-changed'],
  'a block to a string': [{ x: block(inner) }, { x: optional }, 'x: type-changed'],
  'a block to a nested attribute': [{ x: block(inner) }, { x: nested(inner, 'list') }, 'x: block-syntax-changed'],
  'an attribute to a block': [
    { x: objects({ a: 'string' }, { optional: true }) },
    { x: block(inner) },
    'x: block-syntax-changed',
  ],
  'a new field in an object type': [
    { x: objects({ a: 'string' }, { optional: true }) },
    { x: objects({ a: 'string', b: 'string' }, { optional: true }) },
    'x.b: object-type-grew',
  ],
  'inside a nested attribute': [{ x: nested(inner) }, { x: nested({ a: required }) }, 'x.a: optional-to-required'],
  'a higher minimum': [{ x: block(inner) }, { x: block(inner, { min_items: 1 }) }, 'x: min-items-grew'],
  'a lower minimum': [{ x: block(inner, { min_items: 1 }) }, { x: block(inner) }],
  'a first maximum': [{ x: block(inner) }, { x: block(inner, { max_items: 1 }) }, 'x: max-items-shrank'],
  'a lifted maximum': [{ x: block(inner, { max_items: 1 }) }, { x: block(inner) }],
  'newly sensitive': [{ x: output }, { x: { ...output, sensitive: true } }, 'x: became-sensitive'],
  'newly write-only': [{ x: optional }, { x: { ...optional, write_only: true } }, 'x: became-write-only'],
  "the SDK's id, in a move to the plugin framework": [{ id: defaulted }, { id: output }],
};

for (const [name, [before, after, ...expected]] of Object.entries(CASES)) {
  t.same(breaks(before, after), expected, `${name}: ${expected.length > 0 ? 'breaks' : 'does not break'}`);
}

t.test('a whole resource has no field, and a new one breaks nothing', async (t) => {
  const before = schemaOf({ acme_old: inner, acme_pool: inner, 'data.acme_pool': inner });
  before.get('acme_pool').version = 2;
  const found = findBreakingChanges(before, schemaOf({ acme_new: { a: required }, acme_pool: inner }));
  t.same(
    found.map(({ message, ...rest }) => rest),
    [
      { resource: 'acme_old', rule: 'resource-removed' },
      { resource: 'acme_pool', rule: 'schema-version-fell' },
      { resource: 'data.acme_pool', rule: 'data-source-removed' },
    ],
  );
});

t.test('a description, or becoming optional, is no change to test', async (t) => {
  const before = schemaOf({ acme_pool: { a: optional, b: required, c: optional, d: optional } });
  const after = { a: { ...optional, description: 'New.' }, b: optional, c: required, d: defaulted, e: block(inner) };
  const [{ added, changed }] = changedResources(before, schemaOf({ acme_pool: after }));
  t.same({ added, changed }, { added: ['e', 'e.a'], changed: ['c', 'd'] });
});

t.test('a file with several providers', async (t) => {
  const merged = (...documents) => ({
    provider_schemas: Object.assign({}, ...documents.map((document) => document.provider_schemas)),
  });
  const acme = schemaJson({ acme_pool: inner });
  const withRandom = flattenSchema(merged(acme, schemaJson({ random_id: inner }, 'random')));
  t.same(findBreakingChanges(...comparable(withRandom, flattenSchema(acme))), [], 'only the shared one is compared');
  const twins = merged(acme, schemaJson({ acme_pool: {} }, 'acme-beta'));
  t.throws(() => flattenSchema(twins), /both acme and acme-beta have acme_pool.*FILE#acme-beta/);
  t.equal(flattenSchema(twins, 'acme-beta').get('acme_pool').fields.size, 0);
});

t.test('a malformed schema is refused with its fault', async (t) => {
  const deep = Array.from({ length: 200 }).reduce((members) => ({ x: block(members) }), inner);
  t.throws(() => schemaOf({ acme_pool: deep }), /nested over 100 deep/);
  t.throws(() => schemaOf({ acme_pool: { x: { optional: true } } }), /x has no type/);
  t.throws(() => flattenSchema({ provider_schemas: { acme: { resource_schemas: [] } } }), /"resource_schemas" must/);
  t.throws(() => flattenSchema({ provider_schemas: {} }), /describes no provider/);
});

t.test("a leak is in v1beta1 and not in v1; Terraform's own fields are in neither", async (t) => {
  const cluster = (policy) => ({
    google_container_cluster: {
      name: required,
      deletion_protection: optional,
      node_pool: block({ node_config: block({ machine_type: optional, host_maintenance_policy: block(policy) }) }),
    },
  });
  const before = schemaOf(cluster({ maintenance_interval: optional }));
  const after = schemaOf(cluster({ maintenance_interval: optional, opportunistic_maintenance_strategy: block({}) }));
  const policy = 'node_pool.node_config.host_maintenance_policy';
  t.same(findBetaLeaks(after, changedResources(before, after)), [
    {
      resource: 'google_container_cluster',
      fields: [policy, `${policy}.maintenance_interval`, `${policy}.opportunistic_maintenance_strategy`],
      added: [`${policy}.opportunistic_maintenance_strategy`],
    },
  ]);
});

t.test('a skeleton writes blocks as blocks and nested attributes with "="', async (t) => {
  const members = { disk: block({ size: optional }), flag: block({}), rules: nested({ to: nested(inner) }, 'list') };
  const schema = schemaOf({ 'data.acme_pool': members }).get('data.acme_pool');
  const skeleton = skeletonOf('data.acme_pool', schema, ['disk.size', 'flag', 'rules.to.a']);
  t.equal(
    skeleton.replace(/\s+/g, ' '),
    'data "acme_pool" "primary" { disk { size = # value needed } flag { } rules = [{ to = { a = # value needed } }] }',
  );
  await t.resolves(parseHcl(skeleton.replaceAll('# value needed', '1')));
});
