import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { makeFolder, tfvcr } from '../support/cli.js';
import { PROGRAMS_ENV } from '../support/programs.js';
import { passed } from '../support/results.js';

t.test('run writes the page', async (t) => {
  const suite = "export default { service: 'a', tests: [{ name: 'New', steps: () => [{ config: 'locals {}' }] }] };";
  const cwd = makeFolder(t, { 'suites/a.suite.ts': suite });
  await tfvcr(['run', '--html', 'out/page.html'], { cwd, env: PROGRAMS_ENV });
  t.match(readFileSync(join(cwd, 'out/page.html'), 'utf8'), /a\/New.*missing-cassette/);
});

t.test('report draws the timelines of a result file', async (t) => {
  const tests = [passed('Basic', { requests: [{ request: 'GET /pool', status: 200, startMs: 0, durationMs: 1 }] })];
  const cwd = makeFolder(t, { 'run.json': JSON.stringify({ version: 1, mode: 'replay', tests }) });
  await tfvcr(['report', '--results', 'run.json', '--html', 'page.html'], { cwd });
  t.match(readFileSync(join(cwd, 'page.html'), 'utf8'), /may merge.*container\/Basic.*GET \/pool/s);
});

t.test('a command that breaks off leaves no earlier page behind', async (t) => {
  for (const [command, ...rest] of [
    ['run', '--only-failing'],
    ['report'],
    ['exec', '--cassette', 'a', '--provider', 'a=./absent', 'true'],
  ]) {
    const cwd = makeFolder(t, { 'page.html': 'stale' });
    const { exitCode } = await tfvcr([command, '--html', 'page.html', ...rest], { cwd, env: PROGRAMS_ENV });
    t.same([exitCode, existsSync(join(cwd, 'page.html'))], [2, false], command);
  }
});
