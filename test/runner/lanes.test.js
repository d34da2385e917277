// How many tests run at a time. The lanes here only say how long they have started no command.

import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { inLanes } from '../../dist/runner/lanes.js';

/** The most lanes that were open at once, where two tests start and all wait until `wanted` have started, or time is up. */
async function mostAtOnce({ quietMs = 10_000, mayAdd = true, idleCores = 2, freeBytes = 2 ** 33 }, wanted = 3) {
  os.cpus = () => [{ times: { idle: performance.now() * idleCores } }];
  syncBuiltinESMExports();
  process.availableMemory = () => freeBytes;
  let waiting = 20;
  let started = 0;
  const endsAt = performance.now() + 700 * (wanted - 1);
  await inLanes({ count: 2, mayAdd, waiting: () => waiting }, async (lane) => {
    started += 1;
    lane.quietMs = () => quietMs;
    while (started < wanted && performance.now() < endsAt) await sleep(10);
    waiting = 0;
  });
  return started;
}

t.test('a test starts beside waiting ones, and only with an idle core and free memory', async (t) => {
  t.equal(await mostAtOnce({}), 3);
  for (const hindrance of [{ quietMs: 0 }, { mayAdd: false }, { idleCores: 0 }, { freeBytes: 2 ** 29 }]) {
    t.equal(await mostAtOnce(hindrance), 2, JSON.stringify(hindrance));
  }
});

t.test('no more than six are added', async (t) => {
  t.equal(await mostAtOnce({}, 9), 8);
});

t.test('a lane that throws does not end the others', async (t) => {
  let hasEnded = false;
  const errors = await inLanes({ count: 2, mayAdd: false, waiting: () => 2 }, async ({ number }) => {
    if (number === 0) throw new Error('bug');
    await sleep(20);
    hasEnded = true;
  });
  t.match([errors, hasEnded], [[{ message: 'bug' }], true]);
});
