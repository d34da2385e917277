import { rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { searchGoTests } from '../../dist/analysis/tests/go-search.js';
import { formatCassette } from '../../dist/cassette/har.js';
import { findingsSections } from '../../dist/render/markdown/findings.js';
import { writeFiles } from '../support/cli.js';
import {
  block,
  changeIn,
  goFile,
  goPool,
  goTest,
  makeRepository,
  nested,
  optional,
  output,
  reviewIn,
} from '../support/review.js';
import { FACTS } from '../support/traffic.js';

const TESTS = 'services/pool/pool_test.go';
const fieldsOf = (entries) => Object.fromEntries(entries.map(({ resource, fields }) => [resource, fields]));
const reviewPool = (folder, members, options) => reviewIn(folder, { acme_pool: {} }, { acme_pool: members }, options);
const pool = (settings) => `resource "acme_pool" "p" {\n${settings}\n}`;
const suite = (...tests) => `export default ${JSON.stringify({ service: 'pool', tests })};`;

t.test('a field is covered at the path where a config sets it', async (t) => {
  const config = `
    variable "disks" {}
    module "network" { source = "./network" }
    data "acme_pool" "other" { only_in_data = 1 }
    ${pool(`
      unset = null
      # commented = 1
      node_pool {
        node_config { x = 1 }
      }
      dynamic "disk" {
        for_each = var.disks
        content { size = disk.value }
      }
      rules = [{ port = 1 }]
      routes = { first = { to = "a" } }
    `)}`;
  const folder = makeRepository(t, { [TESTS]: goFile(goTest('TestAccPool', [`\`${config}\``, goPool('')])) });
  const nodeConfig = block({ x: optional });
  const found = await reviewPool(folder, {
    node_config: nodeConfig,
    node_pool: block({ node_config: nodeConfig }),
    disk: block({ size: optional }),
    rules: nested({ port: optional, host: optional }, 'list'),
    routes: nested({ to: optional }, 'map'),
    ...{ unset: optional, commented: optional, only_in_data: optional },
    ...{ project: optional, deletion_policy: optional, status: output, timeouts: block({ create: optional }) },
  });
  t.same(fieldsOf(found.missingTests), {
    acme_pool: ['commented', 'node_config.x', 'only_in_data', 'rules.host', 'unset'],
  });
  t.has(found.missingTests[0], { testCount: 1, stepCount: 2 });
  t.same(found.unreadable, []);
});

t.test('helpers in other files and packages are followed, and unrelated tests are not read', async (t) => {
  const folder = makeRepository(t, {
    'go.mod': 'module example.com/terraform-provider-acme\n',
    [TESTS]: goFile(goTest('TestAccWrapped', ['wrapped("a")']), goTest('TestAccOther', ['`resource "acme_disk" {`'])),
    'services/pool/helpers_test.go': goFile(
      'func wrapped(name string) string { return base(name + " = 1") }',
      `func base(line string) string { return fmt.Sprintf(${goPool('%s')}, line) }`,
    ),
    'services/disk/disk_test.go': goFile(goTest('TestAccShared', ['acctest.Pool()'])),
    'acctest/configs.go': `package acctest\n\nfunc Pool() string { return ${goPool('b = 1')} }\n`,
    'vendor/x/x_test.go': goFile(goTest('TestAccVendored', [goPool('c = 1')])),
  });
  const found = await reviewPool(folder, { a: optional, b: optional, c: optional });
  t.same([fieldsOf(found.missingTests), found.unreadable], [{ acme_pool: ['c'] }, []]);
  const reach = await searchGoTests((await changeIn(folder)).repository, new Set(['acme_pool']));
  t.same([...reach.values()].flatMap((tests) => [...tests.keys()]).sort(), ['TestAccShared', 'TestAccWrapped']);
});

t.test('a config that cannot be read is named with its line, and casts doubt on "untested"', async (t) => {
  const folder = makeRepository(t, {
    [TESTS]: goFile(goTest('TestAccBroken', [goPool('a = = 1')])),
    'services/pool/no_package_test.go': goTest('TestAccNoPackage', [goPool('a = 1')]),
  });
  const { missingTests, unreadable } = await reviewPool(folder, { a: optional });
  t.same(missingTests[0].unreadTests.sort(), ['TestAccBroken', 'TestAccNoPackage']);
  t.match(unreadable, [
    { test: 'TestAccNoPackage', file: 'services/pool/no_package_test.go', line: 1, message: /no package clause/ },
    { test: 'TestAccBroken', file: TESTS, line: 15, message: /line 3 of the config: invalid HCL/ },
  ]);
});

t.test('fields that only manual tests set, and manual tests that are new', async (t) => {
  const moved = goTest('TestAccMoved', [goPool('old = 1')], 't.Skip("Old.")');
  const oldGpu = { name: 'OldGpu', requires: ['gpu'], steps: [{ config: pool('') }] };
  const folder = makeRepository(
    t,
    { 'services/pool/old_test.go': goFile(moved), 'suites/pool.suite.js': suite(oldGpu) },
    {
      [TESTS]: goFile(
        moved,
        goTest('TestAccSkipped', [goPool('skipped = 1\nboth = 1')], 't.Skip("Needs a TPU.")'),
        goTest('TestAccLive', ['`resource "acme_disk" "d" {}`'], 'acctest.SkipIfVcr(t)'),
        goTest('TestAccPlain', [goPool('both = 1')]),
      ),
      'suites/pool.suite.js': suite(oldGpu, { name: 'Gpu', requires: ['gpu'], steps: [{ config: pool('gpu = 1') }] }),
    },
  );
  rmSync(join(folder, 'services/pool/old_test.go'));
  const found = await reviewPool(folder, { both: optional, gpu: optional, old: optional, skipped: optional });
  t.same(found.missingTests, []);
  t.same(found.manualOnlyCoverage, [
    { resource: 'acme_pool', fields: ['gpu', 'old', 'skipped'], tests: ['Gpu', 'TestAccMoved', 'TestAccSkipped'] },
  ]);
  t.same(found.manualVerification, ['Gpu', 'TestAccLive', 'TestAccSkipped']);
  t.match(found.manualTests, [
    {
      name: 'Gpu',
      reason: 'manual-only: requires gpu',
      command: "tfvcr run suites/pool.suite.js --grep '^Gpu$' --mode record --allow gpu --provider acme=PATH",
    },
    { name: 'TestAccLive', reason: 'SkipIfVcr', command: /--mode live / },
    { name: 'TestAccMoved' },
    { name: 'TestAccSkipped', reason: 'Needs a TPU.', file: TESTS, command: /--allow skipped / },
  ]);

  const ofCloud = await formatCassette({ facts: { ...FACTS, source: 'cloud' }, entries: [] });
  writeFiles(folder, { 'cassettes/pool/Gpu.har': ofCloud, 'bin/terraform-provider-acme': '' });
  const recorded = await reviewPool(folder, { gpu: optional }, { newProvider: 'bin', upstream: 'emulator' });
  t.same(recorded.manualOnlyCoverage, [], 'a cassette from the cloud lets a manual-only test replay');
  t.same(recorded.manualVerification, ['TestAccLive', 'TestAccSkipped']);
  t.match(
    recorded.manualTests[0].command,
    /--upstream emulator --provider acme=bin$/,
    'the command runs the new provider',
  );
});

t.test('a test that tfvcr cannot run is no coverage, and is offered no command', async (t) => {
  const inOrganization = `fmt.Sprintf(${goPool('org = "%s"')}, os.Getenv("ORG"))`;
  const otherProvider = { name: 'Other', steps: [{ config: `${pool('other = 1')}\nresource "corp_key" "k" {}` }] };
  const tests = goFile(goTest('TestAccOrg', [inOrganization])).replace('"fmt"', '"fmt"\n\t"os"');
  const folder = makeRepository(t, {}, { [TESTS]: tests, 'suites/pool.suite.js': suite(otherProvider) });
  const found = await reviewPool(folder, { org: optional, other: optional });
  t.same(found.manualOnlyCoverage, [
    { resource: 'acme_pool', fields: ['org', 'other'], tests: ['Other', 'TestAccOrg'] },
  ]);
  t.same(found.manualVerification, ['Other', 'TestAccOrg']);
  t.match(found.manualTests, [{ reason: /corp is not configured/, command: /corp=PATH$/ }, { reason: /needs ORG/ }]);
  t.equal(found.manualTests[1].command, undefined);
});

t.test('an existing test that a change takes out of presubmit is reported', async (t) => {
  const goTests = (skip, helper, old) =>
    goFile(
      goTest('TestAccSkipped', [goPool('')], skip),
      goTest('TestAccByHelper', [goPool('')], 'prepare(t)'),
      `func prepare(t *testing.T) { ${helper} }`,
      goTest('TestAccAlways', [goPool(old)], 't.Skip("Always.")'),
      goTest('TestAccUntouched', [goPool('')]),
    );
  const suiteFiles = (requires, machine, old) => ({
    'suites/needs.js': `export const requires = ${JSON.stringify(requires)};`,
    'suites/pool.suite.js': `import { requires } from './needs.js';
      export default { service: 'pool', tests: [
        { name: 'Requires', requires, steps: [{ config: 'locals {}' }] },
        { name: 'Module', steps: [{ directory: '../module' }] },
        { name: 'Al' + 'ways', requires: ['gpu'], steps: [{ config: 'locals { a = ${old} }' }] },
      ] };`,
    'module/main.tf': pool(`machine_type = "${machine}"`),
  });
  const folder = makeRepository(
    t,
    { [TESTS]: goTests('', '', 'a = 1'), ...suiteFiles([], 'e2-small', 1) },
    {
      [TESTS]: goTests('t.Skip("Flaky.")', 'acctest.SkipIfVcr(t)', 'a = 2'),
      ...suiteFiles(['tpu'], 'a2-highgpu-1g', 2),
    },
  );
  const found = await reviewPool(folder, {});
  t.same(found.manualVerification, ['Module', 'Requires', 'TestAccByHelper', 'TestAccSkipped']);
  t.ok(found.manualTests.every(({ ranBefore }) => ranBefore));
  t.match(findingsSections(found), /Manual Verification Required.*takes 4 tests out of presubmit.*Flaky/s);
});

t.test('so is one that a skip replaces, that returns early, or whose helper elsewhere now skips', async (t) => {
  const steps = (name, firstLine) => goTest(name, [goPool('')], firstLine);
  const helpers = (body) => ({
    'go.mod': 'module example.com/terraform-provider-acme\n',
    'acctest/gate.go': `package acctest\n\nimport "testing"\n\nfunc Gate(t *testing.T) { ${body} }\n`,
    [TESTS.replace('_test', '_helpers_test')]: goFile(`func prepare(t *testing.T) { ${body} }`),
  });
  const unchanged = goFile(
    steps('TestAccNear', 'prepare(t)'),
    steps('TestAccFar', 'acctest.Gate(t)'),
    steps('TestAccSafe'),
  );
  const stub = (name) => `func ${name}(t *testing.T) { t.Skip("Later.") }`;
  const folder = makeRepository(
    t,
    {
      ...helpers(''),
      [TESTS.replace('_test', '_unchanged_test')]: unchanged,
      [TESTS]: goFile(steps('TestAccEmptied'), steps('TestAccReturns')),
    },
    {
      ...helpers('t.Skip("Flaky.")'),
      [TESTS]: goFile(stub('TestAccEmptied'), steps('TestAccReturns', 'if true { return }'), stub('TestAccNewStub')),
    },
  );
  const found = await reviewPool(folder, {});
  t.same(
    found.manualTests.map(({ name, ranBefore }) => `${name} ${ranBefore ? 'stopped' : 'new'}`),
    [
      'TestAccEmptied stopped',
      'TestAccFar stopped',
      'TestAccNear stopped',
      'TestAccNewStub new',
      'TestAccReturns stopped',
    ],
  );
});

t.test('a config that is never applied covers nothing', async (t) => {
  const keys = ['ImportState: true', 'Query: true', 'Destroy: true', 'PlanOnly: true, ExpectNonEmptyPlan: true'];
  const configs = keys.map((key, index) => `${goPool(`go${index} = 1`)}, ${key}`);
  const steps = [
    { config: pool('a = 1\ncount = 0') },
    { config: pool('b = 1\nfor_each = {}') },
    { config: pool('c = 1'), destroy: true },
    { config: pool('d = 1'), planOnly: true, expectNonEmptyPlan: true },
    { config: pool('set = 1\ncount = 1') },
  ];
  const folder = makeRepository(t, {
    [TESTS]: goFile(goTest('TestAccA', [goPool(''), ...configs])),
    'suites/pool.suite.js': suite({ name: 'A', steps }),
  });
  const untested = ['a', 'b', 'c', 'd', 'go0', 'go1', 'go2', 'go3'];
  const found = await reviewPool(folder, Object.fromEntries([...untested, 'set'].map((field) => [field, optional])));
  t.same(fieldsOf(found.missingTests), { acme_pool: untested });
});

t.test('a step that expects an error covers nothing', async (t) => {
  const refused = `{ config: ${JSON.stringify(pool('b = 1'))}, expectError: /GPU pools only/ }`;
  const folder = makeRepository(t, {
    [TESTS]: goFile(
      goTest('TestAccRefused', [`${goPool('a = 1')}, ExpectError: regexp.MustCompile("no")`, goPool('c = 1')]),
    ),
    'suites/pool.suite.js': `export default { service: 'pool', tests: [{ name: 'Refused', steps: [${refused}] }] };`,
  });
  const found = await reviewPool(folder, { a: optional, b: optional, c: optional });
  t.same([fieldsOf(found.missingTests), found.unreadable], [{ acme_pool: ['a', 'b'] }, []]);
});

t.test("a suite's module counts, with the local modules that it calls", async (t) => {
  const folder = makeRepository(t, {
    'suites/pool.suite.js': suite({ name: 'Example', steps: [{ directory: '../example' }] }),
    'example/main.tf': 'module "pool" {\n  source = "../"\n}\n',
    'main.tf': `${pool('a = var.a')}\nmodule "back" {\n  source = "./example"\n}\n`,
  });
  t.same(fieldsOf((await reviewPool(folder, { a: optional, b: optional })).missingTests), { acme_pool: ['b'] });
});

t.test('the coverage of a whole resource', async (t) => {
  const folder = makeRepository(t, {
    [TESTS]: goFile(goTest('TestAccA', [goPool('a = 1')]), goTest('TestAccB', [goPool('b = 1')], 't.Skip("No.")')),
    'docs/resources/pool.md': '- `a` (String)\n- `status` (String)\n',
  });
  const schema = { acme_pool: { a: optional, b: optional, c: optional, status: output } };
  t.same((await reviewIn(folder, schema, schema, { coverage: ['acme_pool'] })).coverage, [
    {
      resource: 'acme_pool',
      tests: { total: 3, covered: 1, manualOnly: ['b'], untested: ['c'], unreadTests: [] },
      docs: { total: 4, covered: 2, path: '/docs/resources/pool.md', byReference: [], undocumented: ['b', 'c'] },
    },
  ]);
  await t.rejects(reviewIn(folder, schema, schema, { coverage: ['pool'] }), /no such resource. It has acme_pool/);
});
