// The providers here are shell scripts, which can greet, log and end in any way.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { reattachment, startWarmProvider } from '../../../dist/terraform/warm/provider.js';
import { isListening, isRunning, startJanitor } from '../../support/warm.js';

const greeting = (line = '1|5|unix|$PWD/own.sock|grpc|') => `echo "${line}"`;
const STAY = 'exec sleep 600';

async function startScript(t, script, { socket = 'relay.sock', variables = {} } = {}) {
  const { janitor, folder, env } = startJanitor(t);
  const binary = join(folder, 'provider');
  writeFileSync(binary, `#!/bin/sh\necho $$ > pid\n${script}\n`, { mode: 0o755 });
  const options = { env: { ...env, ...variables }, cwd: folder, socket: join(folder, socket), janitor };
  const provider = await startWarmProvider(binary, options);
  t.teardown(() => provider?.stop());
  const written = (name) => readFileSync(join(folder, name), 'utf8');
  return { provider, socket: options.socket, pid: Number(written('pid')), written };
}

t.test("Terraform is told to attach at the relay's socket, until the provider is stopped", async (t) => {
  const { provider, socket, pid } = await startScript(t, `${greeting('1|6|unix|$PWD/own.sock|grpc')}\n${STAY}`);
  const attachment = {
    Protocol: 'grpc',
    ProtocolVersion: 6,
    Pid: pid,
    Test: true,
    Addr: { Network: 'unix', String: socket },
  };
  t.strictSame(JSON.parse(reattachment(new Map([['registry.terraform.io/acme/thing', provider]]))), {
    'registry.terraform.io/acme/thing': attachment,
    'registry.opentofu.org/acme/thing': attachment,
  });
  const state = async () => ({
    hasEnded: provider.hasEnded(),
    isRunning: isRunning(pid),
    isListening: await isListening(socket),
  });
  t.strictSame(await state(), { hasEnded: false, isRunning: true, isListening: true });
  await provider.stop();
  t.strictSame(await state(), { hasEnded: true, isRunning: false, isListening: false });
  t.equal(await provider.ended, 'It ended with SIGKILL.');
});

t.test("a provider gets the given variables and none of tfvcr's own, and its SDK logs nothing", async (t) => {
  process.env.A_CREDENTIAL = 'of the user';
  t.teardown(() => delete process.env.A_CREDENTIAL);
  const variables = { GOOGLE_PROJECT: 'p', TF_LOG_SDK: 'trace' };
  const { written } = await startScript(t, `env > env; cat; ${greeting()}`, { variables });
  const lines = written('env').split('\n');
  t.strictSame(
    lines.filter((line) => /^(A_CREDENTIAL|GOOGLE_PROJECT|PLUGIN_PROTOCOL_VERSIONS|TF_LOG)/.test(line)).sort(),
    [
      'GOOGLE_PROJECT=p',
      'PLUGIN_PROTOCOL_VERSIONS=5,6',
      'TF_LOG_SDK=off',
      'TF_LOG_SDK_FRAMEWORK=off',
      'TF_LOG_SDK_HELPER_SCHEMA=off',
      'TF_LOG_SDK_MUX=off',
      'TF_LOG_SDK_PROTO=off',
    ],
  );
});

t.test('a provider that cannot be attached to is stopped and left to Terraform', async (t) => {
  const greetings = ['1|4|unix|s|grpc|', '11|5|unix|s|grpc|', '1|5|tcp|s|grpc|', '1|5|unix|s|grpc|certificate'];
  for (const script of [...greetings.map((line) => `${greeting(line)}\n${STAY}`), 'exit 1']) {
    const { provider, pid } = await startScript(t, script);
    t.strictSame([provider, isRunning(pid)], [undefined, false], script);
  }
  const { provider, pid } = await startScript(t, `${greeting()}\n${STAY}`, { socket: 'no/such/folder' });
  t.strictSame([provider, isRunning(pid)], [undefined, false], 'where the relay cannot listen');
});

t.test('a crash is reported by its panic, without the log before it', async (t) => {
  async function endOf(log) {
    // The script waits for a signal, so that it cannot end before it has been attached to.
    const { provider, pid } = await startScript(
      t,
      `trap '{ ${log}; } >&2; exit 2' USR1\n${greeting()}\nsleep 600 & wait`,
    );
    process.kill(pid, 'SIGUSR1');
    const report = await provider.ended;
    t.ok(provider.hasEnded());
    return report;
  }
  t.equal(await endOf('printf "[DEBUG] no panic: here, but a token"'), 'It ended with exit code 2.');
  t.equal(await endOf('printf "token\\npanic: nil map\\n\\nmain.go:1\\n"'), 'panic: nil map\n\nmain.go:1');
  t.equal(await endOf('echo "SIGSEGV: violation"'), 'SIGSEGV: violation');
  t.equal(await endOf('echo "fatal error: deadlock"; sleep 0.02; echo main.go:1'), 'fatal error: deadlock\nmain.go:1');
  t.equal(await endOf('printf "panic: %09000d" 0'), 'panic: '.padEnd(4000, '0'));
});

t.test('a further configuration gets a further process, and the end of either counts', async (t) => {
  const { provider, pid } = await startScript(t, `[ -e started ] && exit 3\ntouch started\n${greeting()}\n${STAY}`);
  t.equal(provider.attachment.ProtocolVersion, 5);
  provider.relay.reserve(2);
  t.equal(await provider.ended, 'It ended with exit code 3.');
  t.strictSame([provider.hasEnded(), isRunning(pid)], [true, true]);
});
