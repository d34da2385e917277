// When tfvcr builds a provider itself. The builds are tested in with-go/.
import { chmodSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import t from 'tap';
import { filesAtBase } from '../../../dist/analysis/git/base-files.js';
import { planBuilds } from '../../../dist/commands/build/plan.js';
import { makeFolder } from '../../support/cli.js';
import { changeIn, makeRepository } from '../../support/review.js';

const SOURCE = { 'go.mod': 'module example.com/terraform-provider-acme\n', 'main.go': 'package main\n' };
const withGo = makeFolder(t, { go: '' });
chmodSync(join(withGo, 'go'), 0o755);

async function plan(t, { files, PATH = withGo, ...options }) {
  t.capture(console, 'error');
  const change = await changeIn(makeRepository(t, { ...SOURCE, ...files }));
  const caller = { root: change.repository.folder, env: { PATH } };
  const { checkouts, providers, notes } = await planBuilds({ base: ['main'], ...options }, [change], caller);
  return { built: checkouts.map(({ choice }) => choice).join(), providers: providers.join(), note: notes.join() };
}

const PINNED = { 'tfvcr.config.ts': "export default { providers: { 'corp/acme': '1.0.0' } };\n" };

t.test('a provider that nobody names is built', async (t) => {
  t.same(await plan(t, { provider: ['random=3.9.0'] }), { built: 'build:.', providers: 'acme=build:.', note: '' });
  t.match(await plan(t, { files: PINNED, provider: ['acme=build:.'] }), { built: 'build:.' });
});

t.test('any other is not, and the report says what to do', async (t) => {
  const cases = [
    [{ provider: ['acme=1.0.0'] }, '--provider acme=build:'],
    [{ files: PINNED }, 'the config names it'],
    [{ PATH: '' }, 'go is not on PATH'],
    [{ files: { 'main.go': 'package acme\n' } }, 'no main package'],
    [{ oldProvider: 'acme@1.0.0' }, /^$/],
    [{ base: undefined }, /^$/],
  ];
  for (const [options, note] of cases) t.match(await plan(t, options), { built: /^$/, providers: /^$/, note });
});

t.test("the base's files are read without a write to the index", async (t) => {
  const base = { 'edited.go': 'old\n\n', 'deleted.go': '', 'touched.go': 'same', 'unwanted.har': 'old' };
  const folder = makeRepository(t, base, { 'edited.go': 'new\n\n', 'new file.go': '', 'unwanted.har': 'new' });
  rmSync(join(folder, 'deleted.go'));
  utimesSync(join(folder, 'touched.go'), 1, 1);
  const index = readFileSync(join(folder, '.git/index'));
  const { repository } = await changeIn(folder);
  const files = [...(await filesAtBase(repository, (path) => path.endsWith('.go')))];
  t.strictSame(
    Object.fromEntries(files.map(([file, content]) => [relative(repository.folder, file), content?.toString()])),
    {
      'edited.go': 'old\n\n',
      'deleted.go': '',
      'new file.go': undefined,
    },
  );
  t.ok(index.equals(readFileSync(join(folder, '.git/index'))));
});
