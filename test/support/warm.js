// What the tests of warm providers share.
import { once } from 'node:events';
import { connect } from 'node:net';
import { childEnvironment } from '../../dist/terraform/environment.js';
import { Janitor } from '../../dist/terraform/janitor.js';

/** A janitor that lasts as long as the test, and an environment whose home is the janitor's folder. */
export function startJanitor(t) {
  const janitor = new Janitor();
  t.teardown(() => janitor.close());
  return { janitor, folder: janitor.folder, env: childEnvironment(process.env, janitor.folder, {}) };
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function isListening(path) {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
