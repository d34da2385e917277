// Compiles the tests of one package. Go itself knows when the binary is up to date.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readUtf8 } from '../../text/file.ts';
import { GoFile } from '../code/file.ts';
import { buildWithGo, type GoCommand } from '../toolchain.ts';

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
  const names = files.map((name) => new GoFile(name, readUtf8(join(folder, name))).packageName);
  return names.find((name) => name.endsWith('_test')) ?? names.find(Boolean) ?? '';
}

/**
 * Undefined where it succeeded, and otherwise the compiler's words.
 * `command.cwd` is the package's folder, and `scratch` a folder that only this build uses.
 */
export async function compileTests(
  command: Omit<GoCommand, 'args'>,
  binary: string,
  scratch: string,
): Promise<string | undefined> {
  const { cwd, env } = command;
  const added = join(scratch, 'added.go');
  const overlay = join(scratch, 'overlay.json');
  writeFileSync(added, withoutOwnRecorder(lastPackageIn(cwd)));
  writeFileSync(overlay, JSON.stringify({ Replace: { [join(cwd, 'zz_tfvcr_test.go')]: added } }));
  // Linking without a debugger's tables is faster.
  const linkFlags = env.GOFLAGS?.includes('-ldflags') ? [] : ['-ldflags=-s -w'];
  const args = ['test', '-c', '-vet=off', ...linkFlags, `-overlay=${overlay}`, '-o', binary, '.'];
  const errors = await buildWithGo({ ...command, args, env: { ...env, PWD: cwd } });
  return errors ?? (existsSync(binary) ? undefined : 'Go built no test binary.');
}
