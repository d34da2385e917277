// Runs a google provider's test binary with Google's own VCR, against the emulator.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { tfvcr } from '../tfvcr.ts';
import { stop, testFilesIn } from './checkout.ts';

/** Not the placeholder, so that an import has a project to take out. */
export const THEIR_PROJECT = 'their-ci-project';

export interface GoogleVcr {
  /** The folder of NAME.yaml and NAME.seed. */
  fixtures: string;
  /** Gives the tests that passed, and the seconds that the binary took. */
  run(mode: 'RECORDING' | 'REPLAYING', names: readonly string[], parallel: number): Promise<[string[], number]>;
  close(): void;
}

/** The emulator outlasts the runs, because Google's VCR looks its shared resources up even in a replay. */
export async function openGoogleVcr(checkout: string, binary: string, folder: string): Promise<GoogleVcr> {
  const fixtures = join(folder, 'fixtures');
  mkdirSync(fixtures, { recursive: true });
  writeFileSync(join(folder, 'tfvcr.config.ts'), `export default { allowedProjects: ['${THEIR_PROJECT}'] };`);
  const emulator = tfvcr(['emulator'], folder);
  const { value: url } = await emulator.iterable({ from: 'stdout' })[Symbol.asyncIterator]().next();
  if (typeof url !== 'string') stop('The emulator did not start.');

  const run: GoogleVcr['run'] = async (mode, names, parallel) => {
    const variables = [`VCR_MODE=${mode}`, `VCR_PATH=${fixtures}`, 'GOOGLE_USE_DEFAULT_CREDENTIALS=true'];
    const flags = ['-test.v', `-test.run=^(${names.join('|')})$`, `-test.parallel=${parallel}`];
    const test = ['env', ...variables, 'TF_ACC=1', 'TF_ACC_REFRESH_AFTER_APPLY=1', resolve(binary), ...flags];
    const timed = [
      'bash',
      '-c',
      'cd "$0" && TIMEFORMAT="took %R s" && time "$@"',
      dirname(testFilesIn(checkout)[0] ?? ''),
    ];
    const exec = ['exec', '--cassette', 'theirs', '--mode', 'live', '--upstream', url, '--', ...timed, ...test];
    const running = tfvcr(exec, folder, { GOOGLE_PROJECT: THEIR_PROJECT });
    running.stdin.end();
    const { all } = await running;
    const passed = [...all.matchAll(/^--- PASS: (\S+)/gm)].map(([, name = '']) => name);
    return [passed, Number(/^took (\S+) s/m.exec(all)?.[1])];
  };
  return { fixtures, run, close: () => emulator.kill() };
}
