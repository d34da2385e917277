// The provider here is a server in this process, so that a test can see its calls and make it fail.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants } from 'node:http2';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { startRelay } from '../../../dist/terraform/warm/relay.js';
import { answer, callWith, connectTo, field, framed, openCall, outcomeOf, startServer } from '../../support/grpc.js';
import { isListening } from '../../support/warm.js';

const pathOf = (method) => `/tfplugin5.Provider/${method}`;
const [PLAN, APPLY, SCHEMA] = ['PlanResourceChange', 'ApplyResourceChange', 'GetSchema'].map(pathOf);
const REFUSED = { 'grpc-status': '3', 'grpc-message': 'refused' };

const configOf = (name) => field(2, name);
const nameIn = (body) => body.subarray(7).toString();
const echo = (stream, { body }) => answer(stream, body.subarray(5));

async function relayTo(t, serve, onApply) {
  const folder = mkdtempSync(join(tmpdir(), 'relay-'));
  t.teardown(() => rmSync(folder, { recursive: true }));
  const socket = join(folder, 'relay');
  const provider = await startServer(t, join(folder, 'provider'), serve);
  const relay = await startRelay(socket, join(folder, 'provider'), { onApply });
  t.teardown(() => relay.close());
  const terraform = connectTo(t, socket);
  return { provider, relay, socket, terraform, call: (path, message) => callWith(terraform, path, message) };
}

t.test('an ordinary call reaches the provider each time, and its answer comes back whole', async (t) => {
  const { provider, call } = await relayTo(t, echo);
  const large = Buffer.alloc(200_000, 'x');
  for (const path of [PLAN, PLAN, APPLY]) {
    const { status, body } = await call(path, large);
    t.ok(status === '0' && body.equals(framed(large)), path);
  }
  t.strictSame(
    provider.calls.map(({ headers }) => headers[':path']),
    [PLAN, PLAN, APPLY],
  );
});

t.test('each connection finds the provider with its own configuration, however calls overlap', async (t) => {
  let configuration;
  const { socket } = await relayTo(t, async (stream, { headers, body }) => {
    if (headers[':path'] === pathOf('Configure')) configuration = body.subarray(5);
    await setImmediate();
    answer(stream, configuration);
  });
  async function work(name) {
    const terraform = connectTo(t, socket);
    await callWith(terraform, pathOf('Configure'), configOf(name));
    const seen = [];
    for (let round = 0; round < 10; round++) {
      const answers = await Promise.all([PLAN, APPLY].map((path) => callWith(terraform, path)));
      seen.push(...answers.map(({ body }) => nameIn(body)));
    }
    return [...new Set(seen)];
  }
  t.strictSame(await Promise.all(['a', 'b', 'a', 'c'].map(work)), [['a'], ['b'], ['a'], ['c']]);
});

t.test('a stop reaches the provider while another configuration has its turn', async (t) => {
  const { provider, socket, call } = await relayTo(
    t,
    (stream, sent) => sent.headers[':path'] !== APPLY && echo(stream, sent),
  );
  const other = connectTo(t, socket);
  await callWith(other, pathOf('Configure'), configOf('a'));
  await call(pathOf('Configure'), configOf('b'));
  call(APPLY);
  while (provider.calls.length < 3) await setImmediate();
  t.equal((await callWith(other, pathOf('Stop'))).status, '0');
});

t.test('a schema shows only the types in use, and all that is no type', async (t) => {
  const type = (number, name) => field(number, field(1, name), field(2, 'its schema'));
  const maps = { GetSchema: [2, 3, 8, 9, 11], GetProviderSchema: [2, 3, 8, 9, 11], GetResourceIdentitySchemas: [1] };
  const functionsField = 7;
  for (const [method, numbers] of Object.entries(maps)) {
    const schemaWith = (...names) =>
      Buffer.concat([
        type(functionsField, 'a_function'),
        ...numbers.flatMap((it) => names.map((name) => type(it, name))),
      ]);
    const { provider, relay, call } = await relayTo(t, (stream) => answer(stream, schemaWith('a', 'b')));
    const shown = async () => (await call(pathOf(method))).body;
    t.strictSame(await shown(), framed(schemaWith('a', 'b')), `${method} shows every type at first`);
    relay.showOnly(new Set(['a', 'data']));
    t.strictSame(await shown(), framed(schemaWith('a')));
    relay.showOnly(new Set(['b', 'data']));
    t.strictSame(await shown(), framed(schemaWith('b')), 'a hidden type can come back');
    t.equal(provider.calls.length, 1, 'the provider is asked once');
  }
});

t.test("a data source with a resource's name is shown only to a config that has a data block", async (t) => {
  const [resource, twin, alone] = [field(2, field(1, 'a')), field(3, field(1, 'a')), field(3, field(1, 'b'))];
  const { relay, call } = await relayTo(t, (stream) => answer(stream, Buffer.concat([resource, twin, alone])));
  relay.showOnly(new Set(['resource', 'a', 'b']));
  t.strictSame((await call(SCHEMA)).body, framed(Buffer.concat([resource, alone])));
  relay.showOnly(new Set(['data', 'a']));
  t.strictSame((await call(SCHEMA)).body, framed(Buffer.concat([resource, twin])));
});

t.test("each provider configuration is validated once, and never gets another's answer", async (t) => {
  const { provider, relay, call } = await relayTo(t, echo);
  relay.showOnly(new Set());
  for (const method of ['PrepareProviderConfig', 'ValidateProviderConfig']) {
    for (const project of ['a', 'b', 'a']) {
      t.strictSame((await call(pathOf(method), field(1, project))).body, framed(field(1, project)));
    }
  }
  t.equal(provider.calls.length, 4);
});

t.test('both sides of a remembered call see well-formed gRPC', async (t) => {
  const { provider, call } = await relayTo(t, echo);
  const { headers, status } = await call(SCHEMA, field(1, 'a'));
  t.hasStrict({ ...headers, status }, { ':status': 200, 'content-type': 'application/grpc', status: '0' });
  t.hasStrict(provider.calls[0], {
    headers: { ':method': 'POST', ':path': SCHEMA, te: 'trailers', 'content-type': 'application/grpc' },
    body: framed(field(1, 'a')),
  });
});

for (const path of [PLAN, SCHEMA]) {
  t.test(`a failure of ${path} reaches Terraform as a failure`, async (t) => {
    const outcomeWhere = async (serve) => (await relayTo(t, serve)).call(path);
    const early = await outcomeWhere((stream) => answer(stream, undefined, REFUSED));
    t.strictSame([Object.entries(early.trailers), early.body.length], [Object.entries(REFUSED), 0]);
    const late = await outcomeWhere((stream) => answer(stream, '', REFUSED));
    t.hasStrict(late.trailers, REFUSED);
    const withoutStatus = await outcomeWhere((stream) => stream.respond({}, { endStream: true }));
    t.equal(withoutStatus.status, '14');
  });

  t.test(`${path} ends without a status where the provider breaks off or is gone`, async (t) => {
    for (const code of [constants.NGHTTP2_INTERNAL_ERROR, constants.NGHTTP2_CANCEL]) {
      const { call } = await relayTo(t, (stream) => stream.close(code));
      t.not((await call(path)).status, '0');
    }
    const { provider, call } = await relayTo(t, () => provider.sessions[0].destroy(new Error('crashed')));
    t.equal((await call(path)).status, undefined);
    t.equal((await call(PLAN)).status, undefined);
  });
}

t.test('an answer that breaks off halfway ends the call', async (t) => {
  const streams = [];
  const { terraform } = await relayTo(t, (stream) => {
    streams.push(stream);
    stream.write('half');
  });
  const call = openCall(terraform, PLAN).end();
  const outcome = outcomeOf(call);
  await once(call, 'data');
  streams[0].destroy(new Error('crashed'));
  t.not((await outcome).status, '0');
});

t.test('a call that Terraform gives up is given up at the provider too, and the next one works', async (t) => {
  let arrived;
  const arrival = new Promise((resolve) => {
    arrived = resolve;
  });
  const { terraform, call } = await relayTo(t, (stream, sent) =>
    sent.body.length ? echo(stream, sent) : arrived(stream),
  );
  const abandoned = openCall(terraform, PLAN).end();
  abandoned.on('error', () => {});
  const closed = once(await arrival, 'close');
  abandoned.close(constants.NGHTTP2_INTERNAL_ERROR);
  await closed;
  t.equal((await call(PLAN, 'next')).status, '0');
});

t.test("Terraform's order to shut down is answered, and never reaches the provider", async (t) => {
  const { provider, call } = await relayTo(t, echo);
  t.hasStrict(await call('/plugin.GRPCController/Shutdown'), { status: '0', body: framed('') });
  t.strictSame(provider.calls, []);
});

t.test('a hook answers applies, with or without the provider, and no other call', async (t) => {
  const onApply = async (request, ask) => Buffer.from(`${request}` === 'known' ? 'recorded' : `saw ${await ask()}`);
  const serve = (stream, sent) => (sent.body.includes('bad') ? answer(stream, undefined, REFUSED) : echo(stream, sent));
  const { provider, call } = await relayTo(t, serve, onApply);
  t.hasStrict(await call(APPLY, 'known'), { status: '0', body: framed('recorded') });
  t.equal(provider.calls.length, 0);
  t.strictSame((await call(APPLY, 'new')).body, framed('saw new'));
  t.strictSame((await call(PLAN, 'known')).body, framed('known'));
  t.equal((await call(APPLY, 'bad')).status, undefined, 'a failed apply is no answer');
});

t.test('a hook is told why the provider failed', async (t) => {
  const onApply = (_request, ask) => ask().catch(({ message }) => Buffer.from(message));
  const { call } = await relayTo(t, (stream) => answer(stream, undefined, REFUSED), onApply);
  t.strictSame((await call(APPLY)).body, framed('refused'));
});

t.test('a broken connection leaves the relay working for the next one', async (t) => {
  const { socket, call } = await relayTo(t, echo);
  await once(connect(socket).end('This is not HTTP/2, so the session fails.').resume(), 'close');
  t.equal((await call(PLAN)).status, '0');
});

t.test('a relay can be closed at any moment while it connects to its provider', async (t) => {
  for (let turns = 0; turns < 4; turns++) {
    const { relay, socket } = await relayTo(t, echo);
    for (let turn = 0; turn < turns; turn++) await setImmediate();
    relay.close();
    t.notOk(await isListening(socket));
  }
});

t.test('closing the relay ends its connections to both sides, and frees its socket', async (t) => {
  const { provider, relay, socket, terraform, call } = await relayTo(t, echo);
  await call(PLAN);
  const closed = [terraform, provider.sessions[0]].map((it) => new Promise((resolve) => it.once('close', resolve)));
  relay.close();
  await Promise.all(closed);
  t.notOk(await isListening(socket));
});

t.test('what a provider prints is read, so that it never waits for a reader', async (t) => {
  const { provider } = await relayTo(t, echo);
  const stream = await provider.printing;
  stream.respond({ ':status': 200 });
  const error = await new Promise((written) => stream.write(Buffer.alloc(40 * 2 ** 20), written));
  t.error(error);
});

t.test('a check is made once for a config, a request and a configuration', async (t) => {
  const { provider, relay, socket, call } = await relayTo(t, echo);
  const check = pathOf('ValidateResourceTypeConfig');
  const checks = () => provider.calls.filter(({ headers }) => headers[':path'] === check).length;
  for (const message of ['a', 'a', 'b']) t.same((await call(check, message)).body, framed(message));
  t.equal(checks(), 2);
  const other = connectTo(t, socket);
  await callWith(other, pathOf('Configure'), configOf('other'));
  await callWith(other, check, 'a');
  t.equal(checks(), 3);
  relay.forgetChecks();
  await call(check, 'a');
  t.equal(checks(), 4);
});

t.test('configurations that are in use together get a process each, and work at the same time', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'relay-'));
  t.teardown(() => rmSync(folder, { recursive: true }));
  const applying = [];
  const servers = [];
  async function startAnother() {
    const socket = join(folder, `provider-${servers.length}`);
    let configuration;
    const server = await startServer(t, socket, (stream, { headers, body }) => {
      if (headers[':path'] === pathOf('Configure')) configuration = body.subarray(5);
      if (headers[':path'] !== APPLY) return answer(stream, '');
      applying.push(() => answer(stream, configuration));
      if (applying.length === 2) for (const finish of applying.splice(0)) finish();
    });
    servers.push(server);
    return { socket, protocolVersion: 5 };
  }
  const relay = await startRelay(join(folder, 'relay'), (await startAnother()).socket, { startAnother });
  t.teardown(() => relay.close());
  async function applyWith(name) {
    const terraform = connectTo(t, join(folder, 'relay'));
    await callWith(terraform, pathOf('Configure'), configOf(name));
    const { body } = await callWith(terraform, APPLY);
    await new Promise((closed) => terraform.close(closed));
    return nameIn(body);
  }
  t.same(await Promise.all(['a', 'b'].map(applyWith)), ['a', 'b']);
  t.equal(servers[1].calls[0].headers[':path'], SCHEMA, 'a provider may need this first');
  await sleep(100);
  t.same(await Promise.all(['c', 'a'].map(applyWith)), ['c', 'a']);
  t.equal(servers.length, 2, 'a process that nobody uses gets the next configuration');
  for (const block of ['a', 'c']) {
    for (const capabilities of ['of a plan', 'of an apply']) {
      const request = Buffer.concat([configOf(block), field(3, capabilities)]);
      await callWith(connectTo(t, join(folder, 'relay')), pathOf('Configure'), request);
    }
  }
  t.equal(servers.length, 2, 'the plan and the apply of one command share a process');
});

t.test('a check that two commands ask for at the same time is made once', async (t) => {
  const { provider, call } = await relayTo(t, (stream, sent) => sleep(100).then(() => echo(stream, sent)));
  const check = pathOf('UpgradeResourceState');
  const answers = await Promise.all([call(check, 'a'), call(check, 'a')]);
  t.strictSame(
    answers.map(({ body }) => body),
    [framed('a'), framed('a')],
  );
  t.equal(provider.calls.length, 1);
});

t.test('equal plans get one answer only while plans are shared, and an apply never does', async (t) => {
  const { provider, relay, call } = await relayTo(t, echo);
  async function callsFor(path, ...messages) {
    const before = provider.calls.length;
    for (const message of messages) t.same((await call(path, message)).body, framed(message));
    return provider.calls.length - before;
  }
  relay.sharePlans(true);
  t.equal(await callsFor(PLAN, 'a', 'a', 'refreshed'), 2);
  t.equal(await callsFor(APPLY, 'a', 'a'), 2);
  relay.sharePlans(false);
  t.equal(await callsFor(PLAN, 'a', 'a'), 2);
  relay.sharePlans(true);
  t.equal(await callsFor(PLAN, 'a'), 1, 'the answers of the last time are gone');
  await call(pathOf('UpgradeResourceState'), Buffer.alloc(2 ** 21));
  t.equal(await callsFor(PLAN, 'a'), 1, 'a large state ends the sharing');
});

t.test('a check that broke off ends without a status, and is made again', async (t) => {
  const { provider, call } = await relayTo(t, (stream) => stream.close(constants.NGHTTP2_INTERNAL_ERROR));
  const check = pathOf('UpgradeResourceState');
  t.not((await call(check)).status, '0');
  t.not((await call(check)).status, '0');
  t.equal(provider.calls.length, 2);
});

t.test('a check that was refused is made again', async (t) => {
  const { provider, call } = await relayTo(t, (stream) => answer(stream, '', REFUSED));
  const check = pathOf('UpgradeResourceState');
  t.match([await call(check), await call(check)], [{ status: '3' }, { status: '3' }]);
  t.equal(provider.calls.length, 2);
});

t.test('a provider is configured again only after another configuration', async (t) => {
  const { provider, socket, call } = await relayTo(t, echo);
  await call(pathOf('Configure'), configOf('a'));
  await call(PLAN);
  await callWith(connectTo(t, socket), pathOf('Configure'), configOf('b'));
  await call(PLAN);
  await call(APPLY);
  t.strictSame(
    provider.calls.map(({ headers }) => headers[':path']),
    [pathOf('Configure'), PLAN, pathOf('Configure'), pathOf('Configure'), PLAN, APPLY],
  );
});
