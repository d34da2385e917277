// A server in this process stands for the provider that a Go test serves.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import t from 'tap';
import { attachmentsIn, TestProviders } from '../../../dist/terraform/warm/test-providers.js';
import { answer, callWith, connectTo, field, flag, framed, startServer } from '../../support/grpc.js';
import { isListening } from '../../support/warm.js';

const ADDRESS = 'registry.terraform.io/hashicorp/acme';
const WORKS_UNASKED = field(6, flag(2));
const WORDS = new Set(['acme_db']);
const withSecret = (name) => field(2, field(1, name), field(2, field(2, field(2, field(1, 'password'), flag(7)))));

async function start(t, ...schema) {
  const folder = mkdtempSync(join(tmpdir(), 'relay-'));
  t.teardown(() => rmSync(folder, { recursive: true }));
  const socket = join(folder, 'provider');
  const provider = await startServer(t, socket, (stream) => answer(stream, Buffer.concat(schema)));
  const attachment = { ProtocolVersion: 6, Pid: 1, Addr: { Network: 'unix', String: socket } };
  return { provider, attachment, providers: new TestProviders(folder) };
}

t.test('each provider gets one relay, under all its addresses, until the command is over', async (t) => {
  const { provider, attachment, providers } = await start(t, withSecret('acme_db'), withSecret('acme_unused'));
  const overTcp = { ProtocolVersion: 5, Addr: { Network: 'tcp', String: '127.0.0.1:1' } };
  const given = { [ADDRESS]: attachment, 'registry.terraform.io/-/acme': attachment, 'a/b/other': overTcp };
  const relayed = await providers.relay(attachmentsIn(JSON.stringify(given)), WORDS);
  const socket = relayed.attachments[ADDRESS].Addr.String;
  const redirected = { ...attachment, Addr: { Network: 'unix', String: socket } };
  t.strictSame(Object.values(relayed.attachments), [redirected, redirected, overTcp]);

  const { body } = await callWith(connectTo(t, socket), '/tfplugin6.Provider/GetProviderSchema');
  t.strictSame(body, framed(withSecret('acme_db')));
  t.equal(provider.calls.length, 1);
  t.strictSame(Object.fromEntries(relayed.sensitivePaths()), { 'provider.acme': [], acme_db: ['password'] });
  relayed.close();
  t.notOk(await isListening(socket));
  t.strictSame(attachmentsIn(undefined), {});
});

t.test("the next command's provider is asked for its schema, unless it works unasked", async (t) => {
  async function timesAsked(...schema) {
    const { provider, attachment, providers } = await start(t, ...schema);
    const counts = [];
    for (const isNewStep of [false, false, true]) {
      if (isNewStep) providers.forget();
      const relayed = await providers.relay({ [ADDRESS]: attachment }, WORDS);
      t.teardown(() => relayed.close());
      counts.push(provider.calls.length);
    }
    return counts;
  }
  t.strictSame(await timesAsked(), [1, 2, 3]);
  t.strictSame(await timesAsked(WORKS_UNASKED), [1, 1, 2]);
});
