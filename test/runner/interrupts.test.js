// Nothing is left running when a recording is cut short.
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import t from 'tap';
import { makeFolder, tfvcr } from '../support/cli.js';
import { suiteOf } from '../support/suites.js';
import { CONFIG, CREDENTIALS, editJson, startUpstream } from '../support/upstream.js';

/** Starts a recording, and gives it back once it waits for a cluster whose creation never seems to end. */
async function startRecording(t, { holdsDeletes = false } = {}) {
  const events = new EventTarget();
  const upstream = await startUpstream(t, async (request, emulator) => {
    const response = await emulator(request);
    if (request.method === 'DELETE') events.dispatchEvent(new Event('delete'));
    const isHeld = request.url.includes('/operations/') && (holdsDeletes || !events.isInterrupted);
    if (!isHeld) return response;
    events.dispatchEvent(new Event('poll'));
    return editJson(response, (operation) => Object.assign(operation, { status: 'RUNNING' }));
  });
  const steps = "[{ config: cluster(c, 'a') }]";
  const cwd = makeFolder(t, { 'tfvcr.config.ts': CONFIG, 'suites/a.suite.ts': suiteOf({ a: steps, b: steps }) });
  const temporary = join(cwd, 'tmp');
  mkdirSync(temporary);
  const env = { ...CREDENTIALS, TMPDIR: temporary };
  const run = tfvcr(['run', ...upstream.flags('record'), '--concurrency', '1'], { cwd, env });
  await once(events, 'poll');
  const children = (await execa('pgrep', ['-P', String(run.pid)])).stdout.split('\n');
  const isAlive = async (pid) =>
    /^\s*[^Z\s]/.test((await execa('ps', ['-o', 'stat=', '-p', pid], { reject: false })).stdout);
  async function checkNothingOutlives() {
    const left = async () => [...readdirSync(temporary), ...(await Promise.all(children.map(isAlive))).filter(Boolean)];
    for (let tries = 0; tries < 100 && (await left()).length > 0; tries++) await sleep(100);
    t.ok(children.length >= 2, 'terraform and the provider were running');
    t.same(await left(), []);
    t.notOk(existsSync(join(cwd, 'cassettes')));
  }
  return { run: () => run, kill: (signal) => run.kill(signal), upstream, events, cwd, checkNothingOutlives };
}

t.test('an interrupt destroys what the test made, says so, and starts no other test', async (t) => {
  const { run, kill, upstream, events, checkNothingOutlives } = await startRecording(t);
  t.equal((await upstream.clusterNames()).length, 1);
  kill('SIGTERM');
  await once(run().stderr, 'data');
  events.isInterrupted = true;
  const { exitCode, stdout } = await run();
  t.equal(exitCode, 1);
  t.match(stdout, /interrupted by SIGTERM[\s\S]*(Destroyed what the test had made|tfvcr deleted it)[\s\S]*not started/);
  t.same(await upstream.clusterNames(), []);
  await checkNothingOutlives();
});

t.test('a second interrupt stops at once, keeps the state and says how to finish', async (t) => {
  const { run, kill, cwd, checkNothingOutlives } = await startRecording(t, { holdsDeletes: true });
  kill('SIGINT');
  await once(run().stderr, 'data');
  await sleep(1000);
  kill('SIGINT');
  const { exitCode, stderr } = await run();
  t.equal(exitCode, 1);
  const [, kept] =
    /a was not destroyed.\n.*tfvcr sweep --delete --upstream http.*tf-test-a-\w+\nThe state is kept in (\S+)\. To finish: tfvcr exec .* --upstream http/.exec(
      stderr,
    );
  t.ok(existsSync(join(cwd, kept, 'main.tf')));
  await checkNothingOutlives();
});

t.test('no process or folder outlives a SIGKILL', async (t) => {
  const { run, kill, checkNothingOutlives } = await startRecording(t);
  kill('SIGKILL');
  await run();
  await checkNothingOutlives();
});
