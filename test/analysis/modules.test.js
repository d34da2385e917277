// The module report, from the files alone.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { tfvcr, writeFiles } from '../support/cli.js';
import { edit, MODULE, makeRepository, report, rulesIn } from '../support/module.js';

const review = (t, folder, ...flags) => report(t, folder, '--no-upgrade-test', ...flags);

t.test('each kind of breaking change is found', async (t) => {
  const folder = makeRepository(t);
  edit(folder, 'variables.tf', /variable "licence" \{[^}]*\}/, 'variable "zone" { description = "New" }');
  edit(folder, 'variables.tf', '  default     = "default"\n', '');
  edit(folder, 'variables.tf', 'e2-standard-4', 'e2-standard-8');
  edit(folder, 'variables.tf', 'type        = string', 'type = list(string)');
  edit(folder, 'outputs.tf', 'output "ca"', 'output "certificate"');
  edit(folder, 'main.tf', '"workers" {', '"pool" {');
  edit(folder, 'main.tf', '>= 7.17', '>= 7.20');
  rmSync(join(folder, 'modules'), { recursive: true });
  t.same(rulesIn(await review(t, folder)).sort(), [
    'google_container_node_pool.workers resource-removed',
    'output.ca output-removed',
    'provider.google version-floor-raised',
    'undefined module-removed',
    'var.licence variable-removed',
    'var.machine_type default-changed',
    'var.name type-changed',
    'var.network variable-required',
    'var.zone variable-required',
  ]);
});

t.test('a moved block, a lower floor, and files saved on Windows break nothing', async (t) => {
  const folder = makeRepository(t);
  edit(folder, 'main.tf', '"workers" {', '"pool" {');
  edit(folder, 'main.tf', '>= 7.17', '>= 7.0');
  writeFiles(folder, {
    'moved.tf': 'moved {\n  from = google_container_node_pool.workers\n  to = google_container_node_pool.pool\n}\n',
    'variables.tf': `\uFEFF${MODULE['variables.tf'].replaceAll('\n', '\r\n')}`,
    'README.md': `\uFEFF${MODULE['README.md'].replaceAll('\n', '\r\n')}`,
  });
  t.hasStrict((await review(t, folder)).findings, { breakingChanges: [], missingTests: [], missingDocs: [] });
  rmSync(join(folder, 'moved.tf'));
  t.same(rulesIn(await review(t, folder)), ['google_container_node_pool.workers resource-removed']);
});

t.test('what is new needs a test and docs, until it has them', async (t) => {
  const folder = makeRepository(t);
  const backup = `variable "backup" { default = false }
resource "google_pubsub_topic" "backup" {
  count = var.backup ? 1 : 0
  name  = "backup"
}
output "topics" { value = google_pubsub_topic.backup[*].name }
`;
  writeFiles(folder, { 'backup.tf': backup });
  const { findings, stdout } = await review(t, folder);
  t.same(findings.missingTests[0].fields, ['google_pubsub_topic.backup', 'output.topics', 'var.backup']);
  t.match(findings.missingDocs, [{ undescribed: ['output.topics', 'var.backup'], unlisted: ['var.backup'] }]);
  t.match(stdout, /var\.backup/);

  edit(folder, 'backup.tf', '{ default = false }', '{\n  default = false\n  description = "Whether"\n}');
  edit(folder, 'backup.tf', /\{ (value = .*) \}/, '{\n  $1\n  description = "Which"\n}');
  edit(folder, 'README.md', '| licence', '| `backup` | |\n| licence');
  edit(
    folder,
    'examples/simple/main.tf',
    /\}\noutput/,
    '  backup = true\n}\noutput "t" { value = module.gke.topics }\noutput',
  );
  const mended = (await review(t, folder)).findings;
  t.same([mended.missingTests, mended.missingDocs], [[], []]);
});

t.test('coverage names what no test or example reaches', async (t) => {
  const [coverage] = (await review(t, makeRepository(t), '--coverage', '.')).findings.coverage;
  t.same(coverage.tests.untested, ['var.machine_type']);
  t.same(coverage.parts.variables, { total: 4, covered: 3 });
});

t.test('a file that does not parse is named, and gives no false finding', async (t) => {
  const folder = makeRepository(t);
  edit(folder, 'variables.tf', 'variable "network" {', 'variable "network" {{');
  const { findings, stdout } = await review(t, folder);
  t.same(findings.breakingChanges, []);
  t.match(stdout, /variables\.tf:\d+/);
});

t.test('init finds the tests and the examples, and its config runs them', async (t) => {
  const folder = makeRepository(t, { ...MODULE, 'examples/shared/main.tf': 'variable "network" {}\n' });
  const { stdout } = await tfvcr(['init', '--action', 'acme/tfvcr@v1'], { cwd: folder });
  t.match(stdout, /Found 2 \.tftest\.hcl files and 2 examples.\nThe config lacks variables for 1 example/);
  t.match(readFileSync(join(folder, 'tfvcr.config.ts'), 'utf8'), '"acme/gke/google": "."');
  t.match(readFileSync(join(folder, '.github/workflows/tfvcr.yml'), 'utf8'), 'uses: acme/tfvcr@v1');
  const listed = (await tfvcr(['list'], { cwd: folder })).stdout;
  t.same(
    listed
      .match(/\b(basic|topic|simple|shared)\b(?= )/g)
      ?.filter((it, at, all) => all.indexOf(it) === at)
      .sort(),
    ['basic', 'simple', 'topic'],
  );
});

t.test('a default that comes to the same value is no change, and one that may be a secret is not shown', async (t) => {
  const variables = (set, object, login) => `variable "set" {\n  type = set(string)\n  default = ${set}\n}
variable "object" {\n  type = object({ a = optional(string, "x") })\n  default = ${object}\n}
variable "login" { default = { password = "${login}" } }\n`;
  const folder = makeRepository(t, { 'main.tf': variables('["a", "b"]', '{ a = "x" }', 'MARK-old') });
  writeFiles(folder, { 'main.tf': variables('["b", "a"]', '{}', 'MARK-new') });
  const run = await review(t, folder);
  t.same(rulesIn(run), ['var.login default-changed']);
  t.notMatch(run.stdout, 'MARK');
});
