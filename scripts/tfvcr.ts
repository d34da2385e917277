// Runs the built command, for the scripts that measure it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, type ResultPromise } from 'execa';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');
export const RECORD_FROM_EMULATOR = ['--mode', 'record', '--upstream', 'emulator'];

export type Running = ResultPromise<{ all: true; reject: false }>;

export const tfvcr = (args: readonly string[], cwd: string, env: Record<string, string> = {}): Running =>
  execa(process.execPath, [CLI, ...args], {
    cwd,
    env,
    all: true,
    reject: false,
    forceKillAfterDelay: false,
  }) as Running;

const PRINT_USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

/** What tfvcr's own process took for a command, which must succeed. */
export async function usageOf(
  args: readonly string[],
  cwd: string,
): Promise<{ wall: number; cpu: number; megabytes: number }> {
  const run = await execa(process.execPath, ['--import', PRINT_USAGE, CLI, ...args], { cwd });
  const usage = JSON.parse(run.stderr.split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  const cpu = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { wall: run.durationMs / 1000, cpu, megabytes: usage.maxRSS / 1024 };
}

export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'scratch-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
