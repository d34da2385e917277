// Compiles the tests of one package into the cache. Go itself knows when the binary there is up to date.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../text/file.ts';
import { GoFile } from '../code/file.ts';
import { buildWithGo, type GoCommand } from '../toolchain.ts';

/** One of google's test binaries takes 200 MB, and it has 190 packages. */
const MOST_KEPT_BYTES = 4 * 2 ** 30;
const BINARY = 'package.test';

/**
 * A file that only the compiler sees. A provider reads these variables twice: as it starts, to switch off its caches,
 * which tfvcr needs too; and in each test, to switch on its own recorder and `SkipIfVcr`, which tfvcr replaces.
 */
const withoutOwnRecorder = (packageName: string): string => `package ${packageName}

import "os"

func init() {
	os.Unsetenv("VCR_PATH")
	os.Unsetenv("VCR_MODE")
}
`;

/** Go starts the external test package last, where there is one. */
function lastPackageIn(folder: string): string {
  const files = readdirSync(folder).filter((name) => /^[^._].*_test\.go$/.test(name));
  const names = files.map((name) => new GoFile(name, readText(join(folder, name))).packageName);
  return names.find((name) => name.endsWith('_test')) ?? names.find(Boolean) ?? '';
}

/** The folders that were used longest ago go first. */
function makeRoom(builds: string): void {
  const kept = readdirSync(builds).map((name) => ({
    folder: join(builds, name),
    usedAt: statSync(join(builds, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    bytes: statSync(join(builds, name, BINARY), { throwIfNoEntry: false })?.size ?? 0,
  }));
  let total = 0;
  for (const { folder, bytes } of kept.sort((a, b) => b.usedAt - a.usedAt)) {
    total += bytes;
    if (total > MOST_KEPT_BYTES) rmSync(folder, { recursive: true, force: true });
  }
}

export type TestBuild = { binary: string; errors?: undefined } | { errors: string };

/** `command.cwd` is the package's folder, and `scratch` a folder that only this build uses. */
export async function compileTests(
  command: Omit<GoCommand, 'args'>,
  cacheFolder: string,
  scratch: string,
): Promise<TestBuild> {
  const { cwd, env } = command;
  const builds = join(cacheFolder, 'go-tests');
  const folder = join(builds, createHash('sha256').update(cwd).digest('hex').slice(0, 16));
  mkdirSync(folder, { recursive: true });
  utimesSync(folder, new Date(), new Date());
  makeRoom(builds);

  const added = join(scratch, 'added.go');
  const overlay = join(scratch, 'overlay.json');
  writeFileSync(added, withoutOwnRecorder(lastPackageIn(cwd)));
  writeFileSync(overlay, JSON.stringify({ Replace: { [join(cwd, 'zz_tfvcr_test.go')]: added } }));
  const binary = join(folder, BINARY);
  // Linking without a debugger's tables takes half the time.
  const linkFlags = env.GOFLAGS?.includes('-ldflags') ? [] : ['-ldflags=-s -w'];
  const args = ['test', '-c', '-vet=off', ...linkFlags, `-overlay=${overlay}`, '-o', binary, '.'];
  const errors = await buildWithGo({ ...command, args, env: { ...env, PWD: cwd } });
  if (errors !== undefined) return { errors };
  return existsSync(binary) ? { binary } : { errors: 'Go built no test binary.' };
}
