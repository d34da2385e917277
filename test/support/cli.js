// Runs the built command as a user would, in a folder of its own.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { shellCommand } from '../../dist/text/shell.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');

/** For `env`. tap puts its loaders into every Node process that a test starts, which users do not have, and which is slow. */
export const PLAIN_NODE = ['-u', 'NODE_OPTIONS', process.execPath];

/** The running process; awaited, its exit code and output. */
export const tfvcr = (args, options = {}) =>
  execa('env', [...PLAIN_NODE, CLI, ...args], { reject: false, forceKillAfterDelay: false, ...options });

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A folder outside the checkout, with a space in its name, that lasts as long as the test. */
export function makeFolder(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'my project '));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** With COLD=1 the end-to-end tests show that the cold way gives the same verdicts. */
const COLD = process.env.COLD ? ['--cold'] : [];

/** `tfvcr run`, with the JSON results of its tests by name. */
export async function runTests(folder, args = [], env = {}) {
  const file = join(folder, 'results.json');
  rmSync(file, { force: true });
  const run = await tfvcr(['run', ...args, ...COLD, '--json', file], { cwd: folder, env });
  const tests = run.exitCode === 2 ? [] : JSON.parse(readFileSync(file, 'utf8')).tests;
  return { ...run, tests: Object.fromEntries(tests.map((test) => [test.name, test])) };
}

/** Runs a command that tfvcr has printed, in a shell that finds `tfvcr`. */
export function runAdvice(command, options) {
  const definition = `tfvcr() { ${shellCommand(['env', ...PLAIN_NODE, CLI])} "$@"; }`;
  return execa('sh', ['-c', `${definition}; ${command}`], { reject: false, all: true, ...options });
}
