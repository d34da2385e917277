// Copies of the Go projects in test/with-go/, and what their tests share.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, ROOT, writeFiles } from './cli.js';

export const RECORD = ['--mode', 'record', '--upstream', 'emulator'];

/** `project` is `provider` or `module`. */
export function copyOf(t, project, files = {}) {
  const folder = makeFolder(t);
  cpSync(join(ROOT, 'test/with-go', project), folder, { recursive: true });
  writeFiles(folder, files);
  return folder;
}

/** The arguments that have Go run these tests of the provider. */
export const compiled = (names) => ['network', '--go', 'compiled', '--grep', `^TestAcc(${names})$`];

/** Gives a function that undoes it. */
export function edit(folder, path, from, to) {
  const text = readFileSync(join(folder, path), 'utf8');
  if (!text.includes(from)) throw new Error(`${path} does not have ${from}`);
  writeFileSync(join(folder, path), text.replace(from, to));
  return () => writeFileSync(join(folder, path), text);
}

export const cassetteOf = (folder, name) => readFileSync(join(folder, 'cassettes', `${name}.har`), 'utf8');
