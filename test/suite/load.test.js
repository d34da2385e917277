import t from 'tap';
import { loadTests } from '../../dist/commands/load-tests.js';
import { outlineOf } from '../../dist/hcl/outline.js';
import { requirementsOf } from '../../dist/hcl/requirements.js';
import { loadConfig } from '../../dist/suite/config.js';
import { makeFolder, tfvcr } from '../support/cli.js';

const suite = (...tests) => `import { defineSuite } from 'tfvcr';
export default defineSuite({
  service: 'container',
  tests: [
${tests.join(',\n')}
  ],
});
`;
const test = (name, step = "config: ''", keys = '') =>
  `{ name: '${name}', ${keys}\n  steps: () => [{\n    ${step} }] }`;
const load = (t, text) => loadTests([], makeFolder(t, { 'suites/a.suite.ts': text }));

t.test('a mistake is named with its file and line', async (t) => {
  const cases = [
    [
      suite(test('a'), test('b', "config: '', expectErorr: /x/")),
      /a.suite.ts:10: test b, steps\[0\]: unknown key "expectErorr". The keys here are .*expectError/,
    ],
    [suite(test('a', "confg: ''")), /:7: .*unknown key "confg"/],
    [suite(test('a', "config: ''", "require: ['gpu'],")), /:5: test a: unknown key "require"/],
    [suite(test('a', "config: '', expectError: 'x'")), /:7: .*expected a regular expression/],
    [suite(test('a', "config: '', expectActions: { 'a.b': 'updated' }")), /:7: .*"update"/],
    [suite(test('a', "config: '', expectRequests: [{ bdy: {} }]")), /unknown key "bdy"/],
    [suite(test('a', "import: 'a.b'")), /an import needs a step with a config before it/],
    [suite(test('a', "directory: 'nowhere'")), /:7: .*there is no folder nowhere/],
    [suite(test('a', 'planOnly: true')), /exactly one of config, directory and import/],
    [suite(test('a', 'config: missing')), /a.suite.ts:7: missing is not defined/],
    [suite(test('a', 'config: (')), /a.suite.ts:7: /],
    [suite(test('../a')), /it names a file/],
    [suite("{ name: 'a', steps: () => [] }"), /a test without steps proves nothing/],
    [suite(test('Twin'), test('twin')), /:8: duplicate test name twin: .* at .*a.suite.ts:5/],
    ['export const suite = {};', /there is no "export default"/],
  ];
  for (const [text, message] of cases) await t.rejects(load(t, text), { name: 'UsageError', message });
  const config = 'export default {\n  allowedProject: [],\n};';
  await t.rejects(
    loadConfig(makeFolder(t, { 'tfvcr.config.ts': config })),
    /tfvcr.config.ts:2: unknown key "allowedProject"/,
  );
});

t.test('a traffic rule that could have no effect is refused in plain words', async (t) => {
  const cases = [
    ["headers: ['Authorization']", /config.ts:2: traffic\[0\].headers\[0\]: authorization may hold a secret, so no/],
    ["ignore: ['']", /config.ts:2: traffic\[0\].ignore\[0\]: it is empty$/],
    ["ignore: [{ path: ' ', value: 1 }]", /ignore\[0\].path: it is empty$/],
    ["unordered: ['']", /unordered\[0\]: it is empty$/],
  ];
  for (const [rule, message] of cases) {
    const config = `export default {\n  traffic: [{ ${rule} }],\n};`;
    await t.rejects(loadConfig(makeFolder(t, { 'tfvcr.config.ts': config })), message);
  }
});

t.test('a suite saved with a BOM and CRLF is the same suite', async (t) => {
  const text = suite(test('a', 'config: `x\ny`', "requires: ['GPU'],"));
  const [{ requires, steps }] = await load(t, `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  t.same([requires, steps({})], [['gpu'], [{ config: 'x\ny' }]]);
});

t.test('requirements are inferred from a config, unless the test states them', async (t) => {
  const of = (body, requires) =>
    requirementsOf({ file: 'a.ts', requires, steps: () => [{ config: `resource "a" "b" {\n${body}\n}` }] });
  const gpu = 'guest_accelerator {\ncount = 1\n}';
  t.same(await of(gpu), { needs: ['gpu'], reason: 'requires gpu (inferred: the config sets guest_accelerator)' });
  t.same((await of('machine_type = "ct5lp-hightpu-4t"\nhost_maintenance_policy {}')).needs, ['allowlist', 'tpu']);
  t.same((await of('dynamic "guest_accelerator" {\nfor_each = x\ncontent {}\n}')).needs, ['gpu']);
  for (const harmless of [
    '# guest_accelerator {}',
    'guest_accelerator {\ncount = 0\n}',
    'guest_accelerator {\ncount = "0"\ntype = "nvidia-l4"\n}',
    'guest_accelerator = [{ count = 0, type = "nvidia-l4" }]',
    'node_pools = [{ accelerator_count = 0, accelerator_type = "nvidia-l4" }]',
    'name = "ct5lp-accelerator"',
    'guest_accelerator {',
  ]) {
    t.same((await of(harmless)).needs, []);
  }
  t.same((await of('guest_accelerator = [{ count = 0 }, { count = 1 }]')).needs, ['gpu']);
  t.same((await of(gpu, [])).needs, []);
});

t.test('an outline finds providers in HCL and in JSON', async (t) => {
  const hcl =
    'terraform {\nrequired_providers {\ngh = { source = "Integrations/github" }\n}\n}\nresource "google_x" "a" { provider = google-beta.b }\nresource "terraform_data" "a" {}';
  const json = JSON.stringify({
    resource: { random_id: { a: {} } },
    provider: { time: [{ alias: 'x' }] },
    terraform: { backend: { gcs: {} } },
  });
  const outline = await outlineOf([hcl, json]);
  t.same(outline.providers, ['integrations/github', 'hashicorp/google-beta', 'hashicorp/random', 'hashicorp/time']);
  t.match(outline, { hasBackend: true, configurations: [{ provider: 'hashicorp/time', isAlias: true }] });
});

t.test('the command exits 2 on a mistake or an empty selection, without a stack trace', async (t) => {
  const cwd = makeFolder(t, { 'suites/a.suite.ts': suite(test('a')), 'typo.suite.ts': suite(test('a', "confg: ''")) });
  const cases = [
    [['typo.suite.ts'], /typo.suite.ts:7/],
    [['--grep', 'nothing'], /no test matches --grep nothing/],
    [['--mode', 'record'], /GOOGLE_PROJECT is not set/],
  ];
  for (const [args, message] of cases) {
    const { exitCode, stderr } = await tfvcr(['run', ...args], { cwd, env: { GOOGLE_PROJECT: '' } });
    t.match({ exitCode, stderr }, { exitCode: 2, stderr: message });
    t.notMatch(stderr, /\n\s+at /);
  }
});
