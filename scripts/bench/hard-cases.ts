// Tests that are slow or large for a reason of their own: two configurations of a provider, its pauses, a huge value.
import { cpSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { inScratchFolder, RECORD_FROM_EMULATOR, ROOT, usageOf } from '../tfvcr.ts';
import { measureRun, median } from './scaling.ts';

const LARGE_VALUE_BYTES = 25_000_000;

const withCases = <T>(work: (cwd: string) => Promise<T>): Promise<T> =>
  inScratchFolder((cwd) => {
    cpSync(join(ROOT, 'scripts/bench/cases'), join(cwd, 'suites'), { recursive: true });
    return work(cwd);
  });

/** The seconds of a whole command for one test, start-up included. */
export const replayTwoConfigurations = (rounds: number): Promise<{ name: string; cold: number; warm: number }[]> =>
  withCases(async (cwd) => {
    const results = [];
    for (const name of ['alias', 'child']) {
      const secondsOf = async (...flags: string[]): Promise<number> =>
        (await usageOf(['run', '--grep', name, ...flags], cwd)).wall;
      await secondsOf(...RECORD_FROM_EMULATOR);
      const cold: number[] = [];
      const warm: number[] = [];
      while (warm.length < rounds) {
        cold.push(await secondsOf('--cold'));
        warm.push(await secondsOf());
      }
      results.push({ name, cold: median(cold), warm: median(warm) });
    }
    return results;
  });

/** With one test for each core, and as tfvcr schedules them by itself. */
export const replayPauses = (): Promise<{ flags: string[]; seconds: number; megabytes: number }[]> =>
  withCases(async (cwd) => {
    await measureRun(['--grep', 'pause', ...RECORD_FROM_EMULATOR], cwd);
    const results = [];
    for (const flags of [['--concurrency', String(availableParallelism())], []]) {
      const { seconds, samples } = await measureRun(['--grep', 'pause', ...flags], cwd);
      results.push({ flags, seconds, megabytes: Math.max(...samples) });
    }
    return results;
  });

/** In MB, without a cassette and over one. The value is sent once, and comes back in every read. */
export const recordLargeValue = (): Promise<[first: number, again: number]> =>
  withCases(async (cwd) => {
    writeFileSync(join(cwd, 'suites/large.txt'), Buffer.alloc(LARGE_VALUE_BYTES, 'A line of a long script.\n'));
    const record = async (): Promise<number> =>
      (await usageOf(['run', '--grep', 'large', ...RECORD_FROM_EMULATOR], cwd)).megabytes;
    return [await record(), await record()];
  });
