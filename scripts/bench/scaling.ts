// How replay grows with the number of tests and of requests, in time and in memory.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Recorded } from '../../harness/cassette/cassette.ts';
import { google } from '../../harness/clouds/google/google.ts';
import { jsonResponse } from '../../harness/model/exchange.ts';
import { startReplay } from '../../harness/session/session.ts';
import { inScratchFolder, ROOT, tfvcr } from '../tfvcr.ts';

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** Resident memory of a process and its children, with a page that they share counted once. It needs Linux. */
async function megabytesOf(pid: number | undefined): Promise<number> {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,pss=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return rows.reduce(
    (sum, [own, parent, kilobytes = 0]) => sum + (own === pid || parent === pid ? kilobytes / 1024 : 0),
    0,
  );
}

/** `tfvcr run`, which must pass. `samples` are its memory in MB, every half second. */
export async function measureRun(
  args: readonly string[],
  cwd: string,
): Promise<{ seconds: number; samples: number[] }> {
  const samples: number[] = [];
  const seconds = await secondsFor(async () => {
    const running = tfvcr(['run', ...args], cwd);
    while (!(await Promise.race([running, sleep(500)]))) samples.push(await megabytesOf(running.pid));
    const { failed, all } = await running;
    if (failed) throw new Error(all);
  });
  return { seconds, samples };
}

/** Replays copies of the starter test on one worker. Gives the peak memory in each quarter of the run. */
export const replayCopies = (count: number): Promise<{ seconds: number; peaks: number[] }> =>
  inScratchFolder(async (cwd) => {
    const starter = join(ROOT, 'examples/starter');
    const names = Array.from({ length: count }, (_, index) => `Copy${index}`);
    mkdirSync(join(cwd, 'cassettes/container'), { recursive: true });
    for (const name of names) {
      copyFileSync(
        join(starter, 'cassettes/container/NodePool_example.har'),
        join(cwd, `cassettes/container/${name}.har`),
      );
    }
    const source = `import suite from ${JSON.stringify(join(starter, 'suites/node-pool.suite.ts'))};
      export default { ...suite, tests: ${JSON.stringify(names)}.map((name) => ({ ...suite.tests[0], name })) };`;
    writeFileSync(join(cwd, 'copies.suite.ts'), source);
    const { seconds, samples } = await measureRun(['copies.suite.ts', '--concurrency', '1'], cwd);
    const quarter = Math.ceil(samples.length / 4);
    const peaks = [0, 1, 2, 3].map((index) => Math.max(...samples.slice(index * quarter, (index + 1) * quarter)));
    return { seconds, peaks: peaks.map(Math.round) };
  });

/** Through the scrubber, Polly and the matcher, without Terraform, whose own time would hide theirs. */
export function replayRequests(count: number): Promise<number> {
  const cluster = 'https://container.googleapis.com/v1/projects/p/locations/l/clusters/c';
  const entries = Array.from({ length: count }, (_, index): Recorded => {
    const [method, body] = index % 2 === 0 ? ['PUT', `{"update":{"size":${index}}}`] : ['GET', ''];
    const request = { method, url: cluster, headers: {}, body: Buffer.from(body) };
    return { phase: 1, request, response: jsonResponse(200, { index, filler: 'x'.repeat(2000) }) };
  });
  const facts = {
    source: 'custom',
    recordedAt: '',
    terraform: '',
    providers: {},
    seed: '',
    place: google.placeholder,
  } as const;
  return secondsFor(async () => {
    const { recorder } = startReplay(
      { facts, entries },
      { id: { service: 'bench', name: 'requests' }, clouds: [google], config: {}, env: {} },
    );
    for (const { request } of entries) await recorder.handle(request);
    recorder.checkPhase();
    await recorder.responder.close?.();
  });
}

export const median = (numbers: number[]): number =>
  numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? Number.NaN;
