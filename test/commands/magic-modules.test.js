import { join } from 'node:path';
import t from 'tap';
import { requireGeneratedCode } from '../../dist/commands/magic-modules.js';
import { tfvcr } from '../support/cli.js';
import { goFile, goTest } from '../support/go.js';
import { changeIn, git, makeRepository } from '../support/review.js';

const SERVICE = 'mmv1/third_party/terraform/services/container';
const TEMPLATE = `${SERVICE}/pool_test.go.tmpl`;
const ADVICE = /does not read its templates.*make provider VERSION=beta.*tfvcr presubmit --repo/s;
const cwd = makeRepository(
  t,
  { [TEMPLATE]: '', [`${SERVICE}/plain_test.go`]: goFile(goTest('Plain', '{Config: "locals {}"}')) },
  { [TEMPLATE]: '{{ if }}\n' },
);

t.test('each command says that templates are not read', async (t) => {
  const commands = [['run'], ['list', TEMPLATE], ['report', '--base', 'main'], ['presubmit', '--base', 'main']];
  for (const run of await Promise.all(commands.map((args) => tfvcr(args, { cwd })))) {
    t.match(run, { exitCode: 2, stdout: /^$/, stderr: ADVICE });
  }
  t.match(await tfvcr(['list', SERVICE], { cwd }), { exitCode: 0, stdout: 'TestAccPlain', stderr: ADVICE });
});

t.test('a change is judged only where it was generated into a provider', async (t) => {
  const templates = await changeIn(cwd);
  const untouched = await changeIn(makeRepository(t, {}));
  const generated = await changeIn(makeRepository(t, {}, { 'pool.go': '' }));
  t.throws(() => requireGeneratedCode([untouched], cwd), /no provider differs/);
  t.throws(() => requireGeneratedCode([templates, untouched], '/'), /no provider differs/);
  t.doesNotThrow(() => requireGeneratedCode([templates, untouched, generated], cwd));
  git(cwd, 'init', '--quiet', 'provider');
  t.doesNotThrow(() => requireGeneratedCode([], join(cwd, 'provider')), 'a clone inside the checkout is its own');
});
