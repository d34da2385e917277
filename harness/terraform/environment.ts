// The environment of terraform and of providers. It leaves out the user's variables that could change a run.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';
import type { Environment } from '../model/environment.ts';
import { divertMetadata } from '../model/metadata.ts';

/** What a program needs in order to start at all. Windows spells these in any case. */
const INHERITED = /^(PATH|PATHEXT|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|LD_LIBRARY_PATH|NIX_LD|NIX_LD_LIBRARY_PATH)$/i;
/** A provider listens on a socket in the temporary folder, and macOS allows a socket's path 104 bytes. */
const LONGEST_SOCKET_FOLDER = 80;

/** A command is over so soon that collecting its garbage is time lost. */
export const NO_GARBAGE_COLLECTION = { GOGC: 'off', GOMEMLIMIT: '200MiB' };

export const homeVariables = (home: string): Environment => ({
  HOME: home,
  USERPROFILE: home,
  APPDATA: join(home, '.config'),
  LOCALAPPDATA: join(home, '.cache'),
  XDG_CONFIG_HOME: join(home, '.config'),
  XDG_CACHE_HOME: join(home, '.cache'),
  XDG_DATA_HOME: join(home, '.local', 'share'),
  XDG_DATA_DIRS: join(home, '.local', 'share'),
});

/** `home` is a folder that exists. `extra` wins, and a variable that is undefined there is left out. */
export function childEnvironment(env: Environment, home: string, extra: Environment): Record<string, string> {
  const variables: Environment = {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.test(name))),
    ...homeVariables(home),
    TMPDIR: home,
    TMP: home,
    TEMP: home,
    PLUGIN_UNIX_SOCKET_DIR: Buffer.byteLength(home) > LONGEST_SOCKET_FOLDER ? '/tmp' : undefined,
    CHECKPOINT_DISABLE: '1',
    TF_IN_AUTOMATION: '1',
    TF_INPUT: '0',
    ...divertMetadata(),
    ...extra,
  };
  return Object.fromEntries(
    Object.entries(variables).filter((pair): pair is [string, string] => pair[1] !== undefined),
  );
}

/** Does one short job in a temporary home, which is gone afterwards even if the job is interrupted. */
export async function inCleanHome<T>(
  env: Environment,
  work: (home: string, cleanEnv: Record<string, string>) => Promise<T>,
): Promise<T> {
  const home = mkdtempSync(join(tmpdir(), 'tfvcr-'));
  const remove = (): void => rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  const cancelExitHook = onExit(remove, { alwaysLast: true });
  try {
    return await work(home, childEnvironment(env, home, {}));
  } finally {
    cancelExitHook();
    remove();
  }
}
