import { setImmediate } from 'node:timers/promises';
import t from 'tap';
import { Backends } from '../../../dist/terraform/warm/backends.js';

function start({ canStartMore = true } = {}) {
  const sessions = [];
  function connect() {
    const session = {
      isOpen: true,
      destroy() {
        session.isOpen = false;
      },
    };
    sessions.push(session);
    return session;
  }
  return { sessions, backends: new Backends(connect(), canStartMore ? async () => connect() : undefined) };
}

t.test('processes are started ahead up to the count, and never more than eight', async (t) => {
  const { backends, sessions } = start();
  const counts = [1, 3, 2, 20].map((count) => {
    backends.reserve(count);
    return sessions.length;
  });
  t.strictSame(counts, [1, 3, 3, 8]);
  const chosen = [...'abcdefghi'].map((name) => backends.choose(Buffer.from(name), {}));
  t.equal(new Set(chosen).size, 8);
  t.equal(chosen.at(-1), backends.first, 'the ninth takes turns with the first');
  backends.close();
  await setImmediate();
  t.notOk(sessions.some(({ isOpen }) => isOpen));
});

t.test('a provider that cannot be started again serves every configuration', async (t) => {
  const { backends } = start({ canStartMore: false });
  backends.reserve(2);
  for (const name of 'ab') t.equal(backends.choose(Buffer.from(name), {}), backends.first);
});
