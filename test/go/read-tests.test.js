import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { goTestNames, readGoTests } from '../../dist/go/read-tests.js';
import { parseHcl } from '../../dist/hcl/parse.js';
import { SAMPLE_CONTEXT } from '../../dist/model/test.js';
import { makeFolder } from '../support/cli.js';
import { goFile, goTest, MODULE, readGo } from '../support/go.js';

const stepsOf = (test) => test.steps(SAMPLE_CONTEXT);
const IGNORED = ['terraform_labels', 'deletion_policy'];

t.test('steps, checks and imports come out as in a suite', async (t) => {
  const steps = `
    {Config: "a", ExternalProviders: map[string]resource.ExternalProvider{"google": {VersionConstraint: "6.1.0"}, "time": {}},
      Check: resource.ComposeTestCheckFunc(
        resource.TestCheckResourceAttr("x.y.0", "n", "1"),
        resource.ComposeAggregateTestCheckFunc(resource.TestCheckNoResourceAttr("x.y", "gone")),
        resource.TestCheckResourceAttrSet("x.y", "id"),
        resource.TestMatchOutput("o", regexp.MustCompile("^a")),
        resource.TestCheckResourceAttrPair("x.y", "id", "data.x.z", "of"),
        resource.TestCheckTypeSetElemNestedAttrs("x.y", "set.*", map[string]string{"k": "v"}),
      )},
    {ResourceName: "x.y", ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"p"}, ImportStateIdPrefix: "z/"},
    {ResourceName: "x.y", ImportState: true, ImportStateId: envvar.GetTestZoneFromEnv()},
    {Config: "b", ConfigPlanChecks: resource.ConfigPlanChecks{
      PreApply: []plancheck.PlanCheck{acctest.ExpectNoDelete(), plancheck.ExpectResourceAction("x.y", plancheck.ResourceActionUpdate)},
      PostApplyPostRefresh: []plancheck.PlanCheck{plancheck.ExpectEmptyPlan()},
    }},
    {RefreshState: true},
    {Config: "c", PlanOnly: true, ExpectNonEmptyPlan: true},
    {Config: "d", Destroy: true, ExpectError: regexp.MustCompile(´(?i)no\\.´)},
  `;
  const { file, tests } = await readGo(t, goTest('All', steps));
  t.match(tests, [{ name: 'TestAccAll', service: 'widget', provider: 'google', file, line: 3 }]);
  t.notOk(tests[0].omitted ?? tests[0].skip ?? tests[0].fixture);
  const shown = (_key, value) => (value instanceof RegExp ? `/${value.source}/` : value);
  t.strictSame(JSON.parse(JSON.stringify(stepsOf(tests[0]), shown)), [
    {
      config: 'a',
      providers: { google: '6.1.0' },
      checks: [
        { address: 'x.y.0', attribute: 'n', equals: '1' },
        { address: 'x.y', attribute: 'gone', equals: null },
        { address: 'x.y', attribute: 'id', isSet: true },
        { address: 'output.o', attribute: 'value', equals: '/^a/' },
        { address: 'x.y', attribute: 'id', sameAs: { address: 'data.x.z', attribute: 'of' } },
        { address: 'x.y', attribute: 'set.*', contains: { k: 'v' } },
      ],
    },
    { import: 'x.y', ignore: ['p', ...IGNORED], idPrefix: 'z/', isRefreshed: true },
    { import: 'x.y', ignore: IGNORED, id: 'us-central1-a', isRefreshed: true, verify: false },
    {
      config: 'b',
      planChecks: {
        beforeApply: [{ forbidden: ['replace', 'delete'] }, { address: 'x.y', action: 'update' }],
        afterRefresh: [{ isEmpty: true }],
      },
    },
    { config: 'b', refreshOnly: true },
    { config: 'c', planOnly: true, expectNonEmptyPlan: true },
    { config: 'd', destroy: true, expectError: '/(?i)no\\./' },
  ]);
});

t.test('a Query step is left out, and never applied as a config', async (t) => {
  const { tests } = await readGo(
    t,
    goTest('List', '{Config: "a"}, {Query: true, Config: "list"}') + goTest('Only', '{Query: true, Config: "list"}'),
  );
  t.strictSame(stepsOf(tests[0]), [{ config: 'a' }]);
  t.match(tests, [{ omitted: [{ message: /a Query step is not carried out/ }] }, { skip: { when: 'unreadable' } }]);
});

t.test('what cannot be carried out is noted with its line', async (t) => {
  const { file, tests } = await readGo(
    t,
    `func exists() resource.TestCheckFunc { return func(s *State) error { return nil } }
    func TestAccPartial(t *testing.T) {
      resource.ParallelTest(t, resource.TestCase{Steps: []resource.TestStep{
        {Config: "a", Check: exists(), Taint: []string{"x.y"}},
        {Config: "a", Check: resource.TestCheckResourceAttr("x.y", "at", time.Now().String())},
        {Config: "a", ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectNew()}}},
        {ResourceName: "x.y", ImportState: true, ImportStateIdFunc: exists()},
      }})
      os.Remove("x")
    }`,
  );
  t.equal(stepsOf(tests[0]).length, 3);
  t.equal(tests[0].omitted[0].file, file);
  t.strictSame(
    tests[0].omitted.map(({ line, message }) => `${line} ${message}`),
    [
      '11 os.Remove is not supported',
      '3 exists checks with Go code of its own',
      '6 Taint is not carried out',
      '7 resource.TestCheckResourceAttr: time.Now is not supported',
      '8 plancheck.ExpectNew is not supported',
      '9 an import with ImportStateIdFunc is not carried out',
    ],
  );
});

t.test("the provider's factories, which lead to all its resources, are not evaluated", async (t) => {
  const { tests, outlines } = await readGo(
    t,
    `func factories() any { for {} }
    func TestAccLight(t *testing.T) {
      resource.Test(t, resource.TestCase{
        Providers: factories(), ProtoV5ProviderFactories: factories(), CheckDestroy: factories(),
        Steps: []resource.TestStep{{Config: "a = 1"}},
      })
    }`,
  );
  t.strictSame([tests[0].skip, stepsOf(tests[0]), outlines[0].unreadable], [undefined, [{ config: 'a = 1' }], []]);
});

t.test('skips keep their reasons, and their configs for a review', async (t) => {
  const { tests, outlines } = await readGo(
    t,
    [
      't.Skipf("needs %d GPUs", 8); return',
      '\n// The name\n// is random.\nacctest.SkipIfVcr(t)',
      'acctest.SkipIfVcr(t) // too slow',
      'acctest.SkipIfVcr(t)',
      'if false { t.Skip() }',
      'if v := os.Getenv("TF_ACC"); v == "" { t.Skip("set TF_ACC") }',
    ]
      .map((before, index) => goTest(index, '{Config: "a = 1"}', before))
      .join(''),
  );
  const skips = [
    { when: 'always', reason: 'needs 8 GPUs' },
    { when: 'cassette', reason: 'The name is random.' },
    { when: 'cassette', reason: 'too slow' },
    { when: 'cassette', reason: 'SkipIfVcr' },
    undefined,
    undefined,
  ];
  for (const read of [tests, outlines])
    t.strictSame(
      read.map(({ skip }) => skip),
      skips,
    );
  t.ok(outlines.every(({ configs }) => configs[0].hcl === 'a = 1'));
});

t.test('an unreadable test stays so when it also skips itself, since that skip can be overridden', async (t) => {
  const { tests, outlines } = await readGo(t, goTest('Both', '{Config: other.Config()}', 't.Skip("later")'));
  t.match(tests[0].skip, { when: 'unreadable', reason: /^widget_test\.go:4: .*; and it skips: later$/ });
  t.strictSame(outlines[0].skip, { when: 'always', reason: 'later' });
});

t.test('subtests are tests of their own, and unit tests are none', async (t) => {
  const source = `
    func TestAccTable(t *testing.T) {
      for _, c := range []struct{ name string; run func(*testing.T) }{{"one way", one}, {"../Two", two}, {"../two", one}} {
        t.Run(c.name, func(t *testing.T) { c.run(t) })
      }
    }
    func TestAccParseName(t *testing.T) { if regexp.Match("a") { t.Fatal("no") } }
    func TestPlain(t *testing.T) { t.Skip() }
    func TestAccHidden(t *testing.T) { elsewhere.Run(t) }`;
  const helpers = goFile(goTest('1', '{Config: "1"}') + goTest('2', '{Config: "2"}', 't.Skip("no")'));
  const { tests } = await readGo(t, source, {
    'services/widget/other_test.go': helpers.replace('TestAcc1', 'one').replace('TestAcc2', 'two'),
  });
  t.strictSame(
    tests.map((test) => [test.name, test.skip?.when, stepsOf(test)[0]?.config]),
    [
      ['TestAccTable/one_way', undefined, '1'],
      ['TestAccTable/_._Two', 'always', '2'],
      ['TestAccTable/_._two#01', undefined, '1'],
      ['TestAccHidden', 'unreadable', undefined],
    ],
  );
  t.strictSame(goTestNames(source), ['TestAccTable', 'TestAccParseName', 'TestAccHidden']);
});

t.test('random values come from the context, and differ from call to call', async (t) => {
  const config = 'fmt.Sprint(acctest.RandString(t, 4), " ", acctest.RandString(t, 4), " ", acctest.RandInt(t))';
  const [test] = (await readGo(t, goTest('Random', `{Config: ${config}}`))).tests;
  const other = { ...SAMPLE_CONTEXT, randomText: (label) => `other${label.at(-1)}` };
  t.match(test.steps(other)[0].config, /^other1 other2 \d{18}$/);
  t.strictSame(test.steps(other), test.steps(other));
  t.not(test.steps(other)[0].config.slice(-18), stepsOf(test)[0].config.slice(-18));
});

t.test('shared networks become a fixture, and shared keys a prerequisite', async (t) => {
  const before = `net := acctest.BootstrapSharedTestNetwork(t, "shared")
    sub := acctest.BootstrapSubnet(t, "shared", net)
    acctest.BootstrapSubnetWithOverrides(t, "extra", net, map[string]any{"ipCidrRange": "10.1.0.0/24",
      "secondaryIpRanges": []map[string]any{{"rangeName": "pods", "ipCidrRange": "10.2.0.0/16"}}})
    key := acctest.BootstrapKMSKeyWithPurposeInLocationAndName(t, "ENCRYPT_DECRYPT", "eu", "k").CryptoKey.Name`;
  const steps = '{Config: strings.Join([]string{net, sub, "extra", "extra-2", key}, " ")}';
  const [test] = (
    await readGo(t, goTest('Net', steps, before), { 'acctest/kms.go': 'package acctest\nvar SharedKeyRing = "ring"' })
  ).tests;
  const key = 'projects/tfvcr-project/locations/eu/keyRings/ring/cryptoKeys/k';
  const names = ['tf-test-net1-sample', 'tf-test-subnet2-sample', 'tf-test-subnet3-sample'];
  t.equal(stepsOf(test)[0].config, `${names.join(' ')} extra-2 ${key}`);
  t.match(test.prerequisites, [{ line: 7, message: key }]);
  const { blocks } = await parseHcl(test.fixture(SAMPLE_CONTEXT));
  t.strictSame(
    blocks.map(({ attributes }) => attributes.get('name').string),
    names,
  );
  t.equal(blocks[2].attributes.get('network').text, 'google_compute_network.net1.id');
  t.equal(blocks[2].blocks[0].attributes.get('ip_cidr_range').string, '10.2.0.0/16');
});

t.test('a review sees what a run refuses', async (t) => {
  const { file, tests, outlines } = await readGo(
    t,
    goTest('Value', '{Config: fmt.Sprintf("a = \\"%s\\"\\nb = %d", os.Getenv("ORG"), other.Count())}') +
      goTest('Lines', '{Config: other.Blocks() + "\\nc = 1"}, {Config: other.All()}') +
      goTest('Files', '{Config: ´a = file("test-fixtures/a")´}') +
      'func TestAccBroken(t *testing.T) {\n  x := := 1\n' +
      goTest('After', '{Config: "d = 1"}'),
  );
  t.strictSame(
    tests.map(({ skip }) => skip?.reason.split(': ')[0]),
    ['widget_test.go:4', 'widget_test.go:7', 'widget_test.go:10', 'widget_test.go:13', undefined],
  );
  t.strictSame(outlines[0].configs, [{ hcl: 'a = "tfvcr_unknown"\nb = tfvcr_unknown', file, line: 4 }]);
  t.strictSame([outlines[0].skip, outlines[0].unreadable], [undefined, []]);
  t.strictSame(outlines[1].configs, [{ hcl: '\nc = 1', file, line: 7 }]);
  t.match(outlines[1].unreadable, [
    { file, line: 7 },
    { file, line: 7 },
  ]);
  t.match(outlines[3].unreadable, [{ file, line: 13, message: 'invalid Go' }]);
});

t.test("azurerm's style is read through its own helper package, and outlined without it", async (t) => {
  const module = MODULE.replace('google', 'azurerm');
  const test = `package aks_test
    import ("fmt"; "testing"; "${module}/acceptance")
    type Cluster struct{}
    func TestAccCluster_basic(t *testing.T) {
      data, r := acceptance.Build(t), Cluster{}
      data.ResourceTest(t, r, []acceptance.TestStep{{Config: r.basic(data)}, data.ImportStep()})
    }
    func (Cluster) basic(data acceptance.TestData) string { return fmt.Sprintf("at = %q", data.Locations.Primary) }`;
  const helpers = `package acceptance
    import ("os"; "testing"; "github.com/hashicorp/terraform-plugin-testing/helper/resource")
    type TestStep = resource.TestStep
    type Regions struct{ Primary string }
    type TestData struct{ Locations Regions }
    func Build(t *testing.T) TestData { return TestData{Regions{os.Getenv("ARM_TEST_LOCATION")}} }
    func (TestData) ImportStep() TestStep { return TestStep{ResourceName: "x.y", ImportState: true, ImportStateVerify: true} }
    func (TestData) ResourceTest(t *testing.T, _ any, steps []TestStep) { resource.Test(t, resource.TestCase{Steps: steps}) }`;
  const files = { 'go.mod': `module ${module}`, 'services/widget/widget_test.go': test };
  const { tests } = await readGo(t, '', { ...files, 'acceptance/data.go': helpers });
  t.equal(tests[0].provider, 'azurerm');
  t.strictSame(stepsOf(tests[0]), [{ config: 'at = "us-central1"' }, { import: 'x.y' }]);
  const bare = await readGo(t, '', files);
  t.equal(bare.tests[0].skip.when, 'unreadable');
  t.match(bare.outlines, [{ configs: [{ hcl: 'at = "tfvcr_unknown"' }], unreadable: { length: 0 } }]);
});

t.test('a BOM and CRLF change nothing, and what is not Go is refused', async (t) => {
  const { file, tests } = await readGo(t, goTest('Raw', '{Config: ´a\nb´}'));
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  t.strictSame(stepsOf((await readGoTests(file))[0]), stepsOf(tests[0]));
  const folder = makeFolder(t, { 'notes_test.go': 'package a\rfunc TestAccA(t *testing.T) {}\r' });
  await t.rejects(readGoTests(join(folder, 'notes_test.go')), { name: 'UsageError', message: /no package clause/ });
  await t.rejects(readGoTests(join(folder, 'none_test.go')), { name: 'UsageError', message: /ENOENT/ });
});
