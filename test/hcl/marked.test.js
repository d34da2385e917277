import t from 'tap';
import { markedForCommand } from '../../dist/hcl/command-marks.js';
import { markedIn } from '../../dist/hcl/marked.js';
import { makeFolder } from '../support/cli.js';

const PATHS = new Map([['google_a', ['block.key']]]);
const read = (...texts) => markedIn(texts, PATHS, new Map([['given', { list: ['in-a-list', 12345678, 443, true] }]]));
const valuesIn = async (...texts) => (await read(...texts)).values.map(({ value }) => value);
const variable = (name, body = '') => `variable "${name}" {\n sensitive = true\n${body}\n}\n`;

t.test('it reads what a config spells out', async (t) => {
  t.same(await valuesIn(variable('given', 'default = "unused"')), ['in-a-list', '12345678']);
  t.same(await valuesIn(variable('a', 'default = <<-EOT\n    one\n      two\n  EOT')), ['one\n  two\n']);
  t.same(await valuesIn(variable('a', 'default = { "k" = "(text)", n = 55544433322, port = 443 }')), [
    '(text)',
    '55544433322',
  ]);
  t.same(await valuesIn(variable('a', 'type = object({ p = optional(string, "in-a-type") })')), ['in-a-type']);
  t.same(
    await valuesIn('locals { a = "local" }\nresource "google_a" "a" {\n key = "no"\n block { key = local.a }\n}'),
    ['local'],
  );
  t.same(await valuesIn('variable "a" { default = "plain" }\nlocals { b = sensitive("called") }'), ['called']);
});

t.test('it tells where a secret is worked out that nothing shows by itself', async (t) => {
  const hasUnknown = async (...texts) => (await read(...texts)).hasUnknownParts;
  const call = (argument) => `module "m" {\n source = "./m"\n p = ${argument}\n}`;
  t.ok(await hasUnknown('locals { a = sensitive(file("key")) }'));
  t.ok(await hasUnknown(call('format("%s", "a")'), variable('p')));
  t.notOk(await hasUnknown(call('"spelt out"'), variable('p')));
  t.notOk(await hasUnknown(variable('given'), 'output "o" {\n value = a.b.c\n sensitive = true\n}'));
});

t.test("a command's variables come from its flags, scripts, files and environment", async (t) => {
  const root = makeFolder(t, {
    'main.tf': variable('p'),
    'a.tfvars': 'p = "in-a-file"',
    'go.sh': 'terraform apply -var p=in-a-script -auto-approve\n',
  });
  const env = { TF_VAR_p: 'in-a-variable', TF_CLI_ARGS_apply: "-var='p=in extra flags'" };
  const { values } = await markedForCommand(['sh', `${root}/go.sh`, '-var', 'p=in a flag'], { root, env }, PATHS);
  t.same(values.map(({ value }) => value).sort(), [
    'in a flag',
    'in extra flags',
    'in-a-file',
    'in-a-script',
    'in-a-variable',
  ]);
});
