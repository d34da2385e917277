import t from 'tap';
import { checkDocs, findMissingDocs } from '../../dist/analysis/docs/missing.js';
import { openSite } from '../../dist/analysis/docs/site.js';
import { changedResources } from '../../dist/analysis/schema/difference.js';
import { makeFolder } from '../support/cli.js';
import { block, optional, output, schemaOf } from '../support/review.js';

const page = (name) => `website/docs/r/${name}.html.markdown`;
const lines = (...parts) => parts.join('\n\n');

/** `expected` says of each field of acme_pool where it is documented. */
function check(t, files, expected) {
  const found = checkDocs(openSite(makeFolder(t, files)), 'acme_pool', Object.keys(expected));
  const answer = (field) =>
    found.documentedByReference.includes(field) ? 'by reference' : found.fields.includes(field) ? 'no' : 'here';
  t.same(Object.fromEntries(Object.keys(expected).map((field) => [field, answer(field)])), expected);
}

t.test('a bullet that is not indented belongs to an earlier one that names it', async (t) => {
  const text = lines(
    '* `targets` - Set `targets.metric` and `targets.value`.',
    '* `metric` - A name.',
    '* `other` - Not of it.',
  );
  check(t, { [page('pool')]: text }, { 'targets.metric': 'here', 'targets.value': 'no', 'targets.other': 'no' });
});

const ANCHORED = lines(
  '---\nsubcategory: "Pools"\n---',
  '# acme_pool',
  '```hcl\n* `in_example` - not a bullet\n```',
  '## Argument Reference',
  '* `disk` -\n  (Optional)\n  Structure is [documented below](#nested_disk). Mentions `in_prose`.',
  '* `spare` - (Optional) Structure is [documented below](#nested_spare).',
  '* `addon` - (Optional) Set `enabled = true` to use it.',
  '* `backup` - (Optional) A copied link: [documented below](#nested_spare).',
  '<a name="nested_disk"></a>The `disk` block supports:',
  '* `size` (Optional) - In GB.\n<a name="nested_spare"></a>The `spare` block supports:',
  '* `disk` - (Optional) Structure is [documented below](#nested_spare_disk).',
  '<a name="nested_spare_disk"></a>The `disk` block supports:',
  '* `type` - (Optional)',
  '<a name="nested_backup"></a>The `backup` block supports:',
  '* `hour` - (Optional)',
  '- - -',
  '* `zone` - (Optional)',
  '## Attributes Reference',
  '* `status.0.code` - The code.',
  '## Timeouts',
  '- `create` - Default is 5 minutes.',
);
const IN_ANCHORED = {
  'disk.size': 'here',
  'spare.disk.type': 'here',
  'addon.enabled': 'here',
  'backup.hour': 'here',
  zone: 'here',
  status: 'here',
  'status.code': 'here',
  size: 'no',
  'disk.type': 'no',
  'spare.disk.size': 'no',
  'disk.zone': 'no',
  in_example: 'no',
  in_prose: 'no',
  create: 'no',
};

t.test('nesting follows anchors, and a name counts only in its own place', async (t) => {
  check(t, { [page('pool')]: ANCHORED }, IN_ANCHORED);
});

t.test('CRLF and a BOM change nothing', async (t) => {
  check(t, { [page('pool')]: `\uFEFF${ANCHORED.replaceAll('\n', '\r\n')}` }, IN_ANCHORED);
});

t.test("azurerm's style names blocks in prose", async (t) => {
  const text = lines(
    '## Arguments Reference',
    '* `window` - (Optional) A `window` block as defined below.',
    '* `night` - (Optional) A `schedule` block as defined below.',
    '---',
    'A `window` or `schedule` block supports the following:',
    '* `day` - (Required)',
    '~> **Note:** The `other` block supports this too:',
    '* `hour` - (Required)',
    '---',
    'An `other` block within the `window` block supports the following:',
    '* `minute` - (Required)',
  );
  const expected = { 'window.hour': 'here', 'night.day': 'here', 'window.minute': 'no', day: 'no' };
  check(t, { [page('pool')]: text }, expected);
});

t.test('docs/resources, as tfplugindocs writes it and as people do', async (t) => {
  const text = lines(
    '## Schema\n### Required',
    '- `name` (String)\n- `rule` (Block List) (see [below for nested schema](#nestedblock--rule))',
    '### Read-Only',
    '- `tags` (Attributes)\n  - `key` (String)\n- `logging` (Block)',
    '<a id="nestedblock--rule"></a>\n### Nested Schema for `rule`',
    'Optional:',
    '- `port` (Number)',
    '### logging Configuration Block',
    '* `level` - (Optional)',
  );
  const expected = { name: 'here', 'rule.port': 'here', 'tags.key': 'here', 'logging.level': 'here', port: 'no' };
  check(t, { 'docs/resources/pool.md': text }, expected);
});

t.test('links between pages are followed, in circles too', async (t) => {
  const files = {
    [page('pool')]: lines(
      '* `config` - See [the cluster](cluster.html#nested_config).',
      '* `cluster` - See [it][1].',
      '* `vendor` - See [elsewhere](https://example.com/guides/cluster#nested_config).',
      'All arguments of `acme_machine` are supported too.',
      '[1]: https://registry.terraform.io/providers/acme/acme/latest/docs/resources/cluster',
    ),
    [page('cluster')]: lines(
      '* `pool` - See [the pool](/docs/providers/acme/r/pool.html).',
      '<a name="nested_config"></a>The `config` block supports the same fields as [this](pool.html):',
      '* `image` - (Optional)',
    ),
    [page('machine')]: lines('* `cpus` - (Optional)', 'All arguments of `acme_pool` are supported too.'),
  };
  check(t, files, {
    'config.image': 'by reference',
    'cluster.pool.config.image': 'by reference',
    cpus: 'by reference',
    'vendor.image': 'no',
    'config.absent': 'no',
  });
});

t.test('which page a resource needs, and which fields', async (t) => {
  const folder = makeFolder(t, {
    [page('pool_iam')]: '* `member/members` - (Required)\n* `scope` - (Optional)',
    [page('acme_project')]: '* `scope` - (Optional)',
    [page('odd_name')]: '# acme\\_volume\n\n* `scope` - (Optional)',
    'website/docs/d/pool.html.markdown': 'See the resource.',
  });
  const scope = { scope: optional };
  const after = schemaOf({
    acme_pool_iam_member: { ...scope, member: optional, condition: block({ title: optional }) },
    acme_project: { ...scope, id: output, timeouts: block({ create: optional }), etag: output },
    acme_volume: { ...scope, old_name: { ...optional, deprecated: true } },
    acme_disk: scope,
    acme_disk_iam_policy: scope,
    acme_changed: { scope: output },
    'data.acme_pool': scope,
    'data.acme_disk': scope,
  });
  const found = findMissingDocs(openSite(folder), changedResources(schemaOf({ acme_changed: scope }), after));
  t.same(
    found.map(({ resource, path, pageExists, fields }) => [resource, path, pageExists, fields]),
    [
      ['acme_disk', `/${page('disk')}`, false, ['scope']],
      ['acme_disk_iam_policy', `/${page('disk_iam')}`, false, ['scope']],
      ['acme_project', `/${page('acme_project')}`, true, ['etag']],
      ['data.acme_disk', '/website/docs/d/disk.html.markdown', false, []],
    ],
  );
});

t.test('a page past the limits is refused by name', async (t) => {
  t.throws(
    () => check(t, { [page('pool')]: `${'> '.repeat(50_000)}x` }, { a: 'no' }),
    /pool.html.markdown has .* nested/,
  );
  t.throws(() => check(t, { [page('pool')]: 'x'.repeat(4_000_001) }, { a: 'no' }), /pool.html.markdown is larger/);
});
