import { join } from 'node:path';
import t from 'tap';
import { parseRemote } from '../../dist/analysis/git/change.js';
import { makeFolder, writeFiles } from '../support/cli.js';
import { changeIn, commit, git, makeRepository } from '../support/review.js';

t.test('the change is the work tree against the commit where it branched off', async (t) => {
  const moved = 'a\nb\nc\nd\n';
  const folder = makeRepository(t, { 'edited.go': '1\n2\n', 'old name.go': moved, '.gitignore': 'ignored\n' });
  const base = git(folder, 'rev-parse', 'HEAD');
  commit(folder, { 'merged since.go': 'x\n' });
  git(folder, 'checkout', '--quiet', '-b', 'change', base);
  git(folder, 'remote', 'add', 'origin', 'git@github.com:acme/provider.git');
  git(folder, 'mv', 'old name.go', 'nëw name.go');
  commit(folder, { 'sub/committed.go': '1\n', '.changelog/1.txt': 'note\n' });
  const head = git(folder, 'rev-parse', 'HEAD');
  t.has((await changeIn(folder)).diff, { files: 2, insertions: 1, deletions: 0, uncommitted: false });

  writeFiles(folder, { 'edited.go': '1\n3\n', 'untracked.go': '1\n2', 'picture.png': '\0\n\n', ignored: '1\n' });
  const { diff, paths } = await changeIn(folder);
  t.same(diff, {
    repository: 'acme/provider',
    files: 5,
    insertions: 4,
    deletions: 1,
    base,
    head,
    uncommitted: true,
    url: `https://github.com/acme/provider/compare/${base}...${head}`,
  });
  t.ok(['old name.go', 'nëw name.go', '.changelog/1.txt'].every((path) => paths.includes(path)));
  t.same((await changeIn(join(folder, 'sub'))).paths, ['committed.go'], 'a folder inside has only its own changes');
});

t.test('a wrong folder or ref is named', async (t) => {
  const empty = makeFolder(t);
  const refusal = (message) => ({ name: 'UsageError', message });
  await t.rejects(changeIn(join(empty, 'absent')), refusal(/absent: there is no such folder/));
  await t.rejects(changeIn(empty), refusal(/not a git repository/));
  git(empty, 'init', '--quiet');
  await t.rejects(changeIn(empty), refusal(/no commit yet/));
  commit(empty);
  await t.rejects(changeIn(empty, 'mian'), refusal(/--base mian: .* has no such commit/));
  await t.rejects(changeIn(empty, '--all'), refusal(/--base --all: .* has no such commit/));
});

t.test("a remote's link holds no credentials", async (t) => {
  const onGitHub = { name: 'acme/provider', url: 'https://github.com/acme/provider' };
  t.same(parseRemote('https://x-access-token:secret@github.com/acme/provider.git'), onGitHub);
  t.same(parseRemote('ssh://git@github.com:22/acme/provider/'), onGitHub);
  for (const local of ['/srv/git/provider.git', 'C:/git/provider', 'file:///srv/provider', '../a.b', '']) {
    t.equal(parseRemote(local), undefined, local);
  }
});
