// What blocks a report beside the schemas, how a maintainer overrules it, and how GitHub Actions is told.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { makeFolder, tfvcr, writeFiles } from '../support/cli.js';
import { goFile, goPool, goTest, makeRepository, optional, schemaJson } from '../support/review.js';

const source = (keys, more = '') => `package main
import "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
var all = map[string]*schema.Resource{"acme_pool": &schema.Resource{Create: create, Schema: map[string]*schema.Schema{
	"disk": {${keys}},
	${more}
}}}
`;

function schemaFile(resources, others = {}) {
  const json = schemaJson(resources);
  Object.assign(Object.values(json.provider_schemas)[0], others);
  return JSON.stringify(json);
}

/** The schemas and the config are in a project beside the repository. */
async function report(t, folder, [before, after], { flags = [], files = {}, env } = {}) {
  const cwd = makeFolder(t, { 'old.json': before, 'new.json': after, ...files });
  const args = ['--old-provider', 'old.json', '--new-provider', 'new.json', '--repo', folder, '--base', 'main'];
  const run = await tfvcr(['report', ...args, '--json', 'out.json', ...flags], { cwd, env });
  return { ...run, findings: run.exitCode === 2 ? undefined : JSON.parse(readFileSync(join(cwd, 'out.json'), 'utf8')) };
}

const POOL = schemaFile({ acme_pool: { disk: optional } });
const forced = makeRepository(
  t,
  { 'provider/main.go': source('') },
  { 'provider/main.go': source('ForceNew: true', '"size": {}, "zone": {},') },
);
const GROWN = [POOL, schemaFile({ acme_pool: { disk: optional, size: optional, zone: optional } })];

t.test('the report opens with its verdict, and annotates the changed lines', async (t) => {
  const { exitCode, stdout, stderr } = await report(t, join(forced, 'provider'), GROWN, {
    env: { GITHUB_ACTIONS: 'true' },
  });
  t.equal(exitCode, 1);
  const [, verdict, tests, next, blank] = stdout.split('\n');
  t.match(verdict, /^🔴 .* 1 breaking change; 2 fields without a test\./);
  t.match(tests, /^\*\*Tests:/);
  t.match(next, /^\*\*Next:\*\* Undo the breaking changes.*`override-breaking-change`\.$/);
  t.equal(blank, '');
  t.match(stderr.split('\n'), [
    '::error file=provider/main.go,line=4,title=Breaking change (became-force-new)::disk of acme_pool: A change',
    '::error file=provider/main.go,line=5,title=Missing test::size of acme_pool',
    '::error file=provider/main.go,line=5,title=Missing test::zone of acme_pool',
  ]);
});

t.test('a label lifts its own block and no other', async (t) => {
  const event = { pull_request: { number: 1, labels: [{ name: 'bug' }, { name: 'Override-Breaking-Change' }] } };
  const given = { files: { 'event.json': JSON.stringify(event) }, env: { GITHUB_EVENT_PATH: 'event.json' } };
  const one = await report(t, forced, GROWN, given);
  t.equal(one.exitCode, 1);
  t.match(one.stdout, '`Override-Breaking-Change` lifts the block on 1 breaking change');
  const both = await report(t, forced, GROWN, { ...given, flags: ['--label', 'override-missing-tests'] });
  t.match(both, { exitCode: 0, stdout: /may merge, by 2 overrides/, findings: { breakingChanges: { length: 1 } } });
});

t.test('the config exempts a field, with a reason', async (t) => {
  const withConfig = (...exemptions) =>
    report(t, forced, GROWN, { files: { 'tfvcr.config.ts': `export default ${JSON.stringify({ exemptions })};` } });
  const { exitCode, stdout, findings } = await withConfig(
    { resource: 'acme_*', field: 'disk', findings: ['became-force-new'], reason: 'The API | refuses @all updates' },
    { resource: 'acme_pool', field: 'size', reason: 'It needs a quota' },
    { resource: 'acme_pool', field: 'zone', findings: ['breaking-changes'], reason: 'Another kind' },
  );
  t.equal(exitCode, 1);
  t.strictSame(findings.breakingChanges, []);
  t.strictSame(findings.missingTests[0].fields, ['zone']);
  t.notMatch(findings.missingTests[0].skeleton, 'size');
  t.match(stdout, '| `acme_pool` | `disk` | `became-force-new` | The API \\| refuses `@all` updates |');
  t.match(stdout, '2 findings that the config exempts');
  t.match(await withConfig({ resource: 'acme_pool', reason: 'A preview' }), { exitCode: 0 });
  t.match(await withConfig({ resource: 'acme_pool', reason: ' ' }), { exitCode: 2, stderr: /needs a reason/ });
  t.match(await withConfig({ resource: 'a', findings: ['force'], reason: 'x' }), {
    exitCode: 2,
    stderr: /became-force-new/,
  });
});

t.test('an exemption for every field is none for a removed resource', async (t) => {
  const exemptions = [{ resource: 'acme_pool', field: '*', reason: 'Its fields are a preview' }];
  const files = { 'tfvcr.config.ts': `export default ${JSON.stringify({ exemptions })};` };
  const { findings } = await report(t, makeRepository(t, {}), [POOL, schemaFile({ acme_other: {} })], { files });
  t.match(findings.breakingChanges, [{ rule: 'resource-removed' }]);
});

t.test('several new resources block, but IAM resources go with their own', async (t) => {
  const folder = makeRepository(t, {});
  const found = async (...names) => {
    const added = schemaFile(Object.fromEntries(['acme_pool', ...names].map((name) => [name, {}])));
    const { exitCode, findings } = await report(t, folder, [schemaFile({ acme_pool: {} }), added]);
    return [exitCode, findings.multipleResources?.map(({ resource }) => resource)];
  };
  t.strictSame(await found('acme_a', 'acme_a_iam_member', 'acme_a_iam_policy', 'data.acme_b'), [0, undefined]);
  t.strictSame(await found('acme_a', 'acme_pool_iam_member', 'acme_pool_iam_policy'), [
    1,
    ['acme_a', 'acme_pool_iam_*'],
  ]);
});

const identity = (attributes) => ({ resource_identity_schemas: { acme_pool: { version: 1, attributes } } });
const NAME = { name: { type: 'string', required_for_import: true } };

t.test('a new identity needs a test', async (t) => {
  const schemas = [POOL, schemaFile({ acme_pool: { disk: optional } }, identity(NAME))];
  const test = (address) =>
    goFile(
      goTest('TestAccPool', [
        `${goPool('')}}, {ResourceName: "${address}", ImportStateKind: resource.ImportBlockWithResourceIdentity`,
      ]),
    );
  const folder = makeRepository(t, { 'pool_test.go': test('acme_other.p') });
  t.match(await report(t, folder, schemas), { exitCode: 1, stdout: /## Missing identity tests[\s\S]*`acme_pool`/ });
  t.match(await report(t, folder, [schemas[1], schemas[1]]), { exitCode: 0 }, 'the base had it');
  writeFiles(folder, { 'pool_test.go': test('acme_pool.p') });
  t.match(await report(t, folder, schemas), { exitCode: 0 });

  const exitCodeWith = async (source) => {
    writeFiles(folder, { 'pool_test.go': source });
    return (await report(t, folder, schemas)).exitCode;
  };
  const plainImport = test('acme_other.p').replace('{ResourceName', '{ResourceName: "acme_pool.p"}, $&');
  t.equal(await exitCodeWith(plainImport), 1, 'the step of another resource');
  t.equal(
    await exitCodeWith(
      test('acme_pool.p')
        .replace('ImportStateKind', '/* $&')
        .replace(/Identity\b/, '$& */'),
    ),
    1,
  );
  const byConstant = `${test('X').replace('"X"', 'address')}\nconst address = "acme_pool.p"\n`;
  t.equal(await exitCodeWith(byConstant), 0);
});

t.test('list resources, actions, ephemeral resources, functions and identities are compared', async (t) => {
  const one = { acme_pool: { block: { attributes: { filter: optional } } } };
  const functionOf = (...types) => ({
    parse: { return_type: 'string', parameters: types.map((type) => ({ name: type, type })) },
  });
  const all = {
    list_resource_schemas: one,
    action_schemas: one,
    ephemeral_resource_schemas: one,
    functions: functionOf('string'),
    ...identity(NAME),
  };
  const folder = makeRepository(t, {});
  const found = async (before, after) => {
    const { findings } = await report(
      t,
      folder,
      [before, after].map((it) => schemaFile({ acme_pool: {} }, it)),
    );
    return findings.breakingChanges.map(({ resource, field, rule }) =>
      [resource, field, rule].filter(Boolean).join(' '),
    );
  };
  t.strictSame(await found(all, {}), [
    'action.acme_pool action-removed',
    'ephemeral.acme_pool resource-removed',
    'function.parse function-removed',
    'identity.acme_pool identity-removed',
    'list.acme_pool list-resource-removed',
  ]);
  t.strictSame(
    await found(all, { ...all, functions: functionOf('number', 'bool'), ...identity({ ...NAME, zone: NAME.name }) }),
    [
      'function.parse argument_1 type-changed',
      'function.parse argument_2 new-required-field',
      'identity.acme_pool zone new-required-field',
    ],
  );
  t.strictSame(await found({}, all), []);
});

t.test('a TestCase inside a check tests its fields', async (t) => {
  const nested = `func(s *terraform.State) error {
    value, err := encrypt(s)
    if err != nil { return err }
    acctest.VcrTest(t, resource.TestCase{Steps: []resource.TestStep{{Config: fmt.Sprintf(${goPool('size = "%s"')}, value)}}})
    return nil
  }`;
  const test = goTest('TestAccPool', [`${goPool('')}, Check: resource.ComposeTestCheckFunc(${nested})`]);
  const { findings } = await report(t, makeRepository(t, { 'pool_test.go': goFile(test) }), GROWN);
  t.strictSame(findings.missingTests[0].fields, ['zone']);
});

t.test('a file that is not UTF-8 is named as that', async (t) => {
  const files = {
    'pool_test.go': goFile(goTest('TestAccPool', [goPool('size = 1\nzone = 1')])),
    'website/docs/r/pool.html.markdown': '* `size` - A.\n* `zone` - B.\n',
    'main.go': source(''),
  };
  for (const [name, text] of Object.entries(files)) {
    const folder = makeRepository(t, files);
    writeFileSync(join(folder, name), `\uFEFF${text}`, 'utf16le');
    t.match(await report(t, folder, GROWN), { exitCode: 2, stderr: `${name} is not UTF-8` }, name);
  }
  const cwd = makeFolder(t);
  writeFileSync(join(cwd, '.env'), '\uFEFFVCR_MODE=RECORDING\n', 'utf16le');
  t.match(await tfvcr(['list'], { cwd }), { exitCode: 2, stderr: /^tfvcr: .env is not UTF-8/ });
});
