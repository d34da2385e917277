// The cache of builds, with a program that has no dependencies and prints a word.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import t from 'tap';
import { openRepository } from '../../dist/analysis/git/repository.js';
import { buildProvider } from '../../dist/commands/build/build.js';
import { makeFolder, tfvcr, writeFiles } from '../support/cli.js';
import { git, makeRepository } from '../support/review.js';

t.setTimeout(600_000);

const MODULE = 'example.com/terraform-provider-acme';
const word = (text) => ({ 'word/word.go': `package word\n\nvar Word = "${text}"\n` });
const FILES = {
  ...word('base'),
  '.gitignore': 'ignored.go\n',
  'go.mod': `module ${MODULE}\n\ngo 1.21\n`,
  'steady/steady.go': 'package steady\n',
  'main.go': `package main\n\nimport (\n"${MODULE}/word"\n_ "${MODULE}/steady"\n)\n\nfunc main() { print(word.Word) }\n`,
};
const appending = (text) => `package word\n\nfunc init() { Word += "${text}" }\n`;

/** `build` gives the binary, what it prints, and the lines of progress. */
function setUp(t, change) {
  const folder = makeRepository(t, FILES, change);
  const cache = makeFolder(t);
  const logged = t.capture(console, 'error');
  async function build({ atBase, from = folder, env } = {}) {
    const caller = { root: from, env: { ...process.env, TFVCR_CACHE_DIR: cache, ...env }, onSignal: () => () => {} };
    const base = atBase ? await openRepository(from, 'main') : undefined;
    const path = await buildProvider({ name: 'acme', folder: from, base }, caller);
    const log = logged().map(({ args }) => args[0]);
    return { path, says: (await execa(path)).stderr, log: log.join('\n') };
  }
  return { folder, cache, build };
}

/** Variables under which Go runs a shell command before each of its tools. */
function beforeEachTool(t, command) {
  const script = join(
    makeFolder(t, { 'tool.sh': `case "$*" in *-V=full*) ;; *) ${command} ;; esac\nexec "$@"\n` }),
    'tool.sh',
  );
  return { GOFLAGS: `"-toolexec=sh '${script}'"` };
}

t.test('whatever goes into the binary makes a new build, and nothing else does', async (t) => {
  const { folder, build } = setUp(t);
  const committed = await build();
  const clone = makeFolder(t, { 'README.md': '' });
  git(clone, 'clone', '--quiet', folder, 'copy');
  t.match(await build({ from: join(clone, 'copy') }), { path: committed.path, log: /^Using the cached build/ });

  writeFiles(folder, word('edited'));
  t.equal((await build()).says, 'edited');
  writeFiles(folder, { 'word/a.go': appending(' untracked') });
  t.equal((await build()).says, 'edited untracked');
  t.match(await build({ atBase: true }), { path: committed.path, log: /^Using the cached build/ });
  writeFiles(folder, {
    'word/ignored.go': appending(' ignored'),
    'word/tag.go': `//go:build tag\n\n${appending(' tag')}`,
  });
  t.equal((await build()).says, 'edited untracked ignored');
  t.match((await build({ env: { GOFLAGS: `-ldflags=-X=${MODULE}/word.Word=flag` } })).says, /^flag untracked/);
  writeFiles(folder, { 'word/broken.go': 'not Go' });
  await t.rejects(build(), /acme does not build:\n.*broken\.go/);
});

t.test("the base and the head share Go's cache with each other and with the user", async (t) => {
  const { folder, build } = setUp(t, word('head'));
  t.equal((await build()).says, 'head');
  t.match(await build({ atBase: true }), { says: 'base', log: 'Built: 2 packages compiled' });
  t.equal((await execa('go', ['build', '-v', './word', './steady'], { cwd: folder })).stderr, '');
});

t.test('the base is built also where Go knows the checkout by a link', async (t) => {
  const { folder, build } = setUp(t, word('head'));
  const link = join(makeFolder(t), 'link');
  symlinkSync(folder, link);
  t.equal((await build({ atBase: true, env: { PWD: link } })).says, 'base');
});

t.test('a file that is saved during the build is not missed', async (t) => {
  const { folder, build } = setUp(t, { 'new.txt': word('saved')['word/word.go'] });
  const env = beforeEachTool(t, `cp '${folder}/new.txt' '${folder}/word/word.go'`);
  t.match(await build({ env }), { says: 'saved', log: 'The sources changed during the build' });
});

t.test('the cache keeps the builds that were used last', async (t) => {
  const { folder, cache, build } = setUp(t);
  const paths = [];
  for (const text of 'abcdefghai') {
    writeFiles(folder, word(text));
    paths.push((await build()).path);
  }
  t.equal(readdirSync(join(cache, 'builds')).length, 8);
  t.same(paths.slice(0, 3).map(existsSync), [true, false, true]);
});

async function until(isTrue) {
  for (let tries = 0; tries < 600 && !isTrue(); tries += 1) await sleep(100);
  return isTrue();
}

/** A process that has ended and that nobody has waited for has no command line. */
const isRunning = (pid) => existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`, 'utf8') !== '';

for (const signal of ['SIGINT', 'SIGKILL']) {
  t.test(`${signal} leaves no process and no file`, async (t) => {
    const { folder, cache } = setUp(t, word('head'));
    const pidFile = join(makeFolder(t), 'pid');
    const env = { TFVCR_CACHE_DIR: cache, ...beforeEachTool(t, `echo $$ > '${pidFile}'; sleep 100`) };
    const child = tfvcr(['report', '--base', 'main'], { cwd: folder, env });
    t.ok(await until(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8') !== ''));
    const pid = readFileSync(pidFile, 'utf8').trim();
    t.ok(isRunning(pid));
    child.kill(signal);
    await once(child, 'exit');
    t.not((await child).exitCode, 0);
    t.ok(await until(() => !isRunning(pid)));
    t.ok(await until(() => readdirSync(cache, { recursive: true }).join() === 'building'));
  });
}
