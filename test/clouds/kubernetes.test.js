// Kubernetes traffic in the form in which a cassette holds it.
import t from 'tap';
import { trafficRulesOf } from '../../dist/clouds/clouds.js';
import { jsonResponse } from '../../dist/model/exchange.js';
import { createScrubber } from '../../dist/session/session.js';

const SECRETS = 'https://203.0.113.10/api/v1/namespaces/app/secrets';
const BY_GATEWAY =
  'https://connectgateway.googleapis.com/v1/projects/1/locations/global/gkeMemberships/c/api/v1/namespaces/app/secrets';
const base64 = (text) => Buffer.from(text).toString('base64');

const varint = (number) => (number < 128 ? [number] : [(number % 128) + 128, ...varint(Math.floor(number / 128))]);
function field(number, ...parts) {
  const payload = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.from([...varint(number * 8 + 2), ...varint(payload.length), ...payload]);
}
const entry = (number, key, value) => field(number, field(1, key), field(2, value));
const inProtobuf = (url, kind, ...fields) => ({
  method: 'POST',
  url,
  headers: { 'content-type': 'application/vnd.kubernetes.protobuf' },
  body: Buffer.concat([Buffer.from('k8s\0'), field(1, field(1, 'v1'), field(2, kind)), field(2, ...fields)]),
});
const inJson = (method, url, json) => ({ method, url, headers: {}, body: Buffer.from(JSON.stringify(json)) });
const get = (url) => ({ method: 'GET', url, headers: {}, body: Buffer.alloc(0) });

function stored(request) {
  const scrubber = createScrubber({}, {});
  const readable = trafficRulesOf(request).translation.readableRequest(request);
  scrubber.learnRequest(readable);
  return scrubber.scrubRequest(readable).body.toString();
}

t.test('no value of a Secret is stored, however it is sent', async (t) => {
  let state = 7;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state;
  };
  for (let round = 0; round < 50; round++) {
    const text = Array.from({ length: 1 + (next() % 200) }, () => String.fromCharCode(33 + (next() % 90))).join('');
    const requests = [
      inProtobuf(SECRETS, 'Secret', field(1, field(1, 'db')), entry(2, 'k', text)),
      inProtobuf(SECRETS, 'Secret', entry(4, 'k', text)),
      inProtobuf(BY_GATEWAY, 'Secret', entry(2, 'k', text)),
      inJson('POST', SECRETS, { kind: 'Secret', data: { k: base64(text) } }),
      inJson('PATCH', `${SECRETS}/db`, { stringData: { k: text } }),
      inJson('PATCH', `${SECRETS}/db`, [{ op: 'replace', path: '/data/k', value: base64(text) }]),
      inJson('PATCH', `${SECRETS}/db`, [{ op: 'add', path: '/data', value: { k: base64(text) } }]),
    ];
    const found = requests.map((request) => [JSON.parse(stored(request))].flat()[0]);
    t.same(
      found.map(({ secretData, data, stringData, value }) => [secretData, data ?? stringData ?? value]),
      requests.map(() => [{ k: base64('tfvcr-redacted') }, undefined]),
    );
  }
});

t.test('a ConfigMap keeps its values, and a password in the environment of a Pod goes', async (t) => {
  const url = 'https://203.0.113.10/api/v1/namespaces/app/pods';
  t.same(JSON.parse(stored(inProtobuf(url, 'ConfigMap', entry(2, 'color', 'red')))).data, { color: 'red' });
  const pod = inProtobuf(url, 'Pod', field(2, field(2, field(1, 'web'), entry(7, 'DB_PASSWORD', 'hunter2-hunter2'))));
  t.same(JSON.parse(stored(pod)).spec.containers, [
    { name: 'web', env: [{ name: 'DB_PASSWORD', value: 'tfvcr-redacted-DB_PASSWORD' }] },
  ]);
});

t.test('a field that has no name here still counts, and its length does not stand in it', async (t) => {
  const long = 'a-name-of-more-than-thirty-two-characters';
  const request = inProtobuf('https://203.0.113.10/apis/a.io/v1/things', 'Thing', field(9, field(1, long)));
  t.same(JSON.parse(stored(request)).field9, { field1: long });
});

t.test('a replay gives each Secret the values that were sent for it', async (t) => {
  const { translation } = trafficRulesOf(get(SECRETS));
  const memory = new Map();
  const recorded = (name) => ({ metadata: { name, namespace: 'app' }, secretData: { k: 'c3RhbmQtaW4=' } });
  const play = (request, json) => {
    const exchange = { request: translation.readableRequest(request), response: jsonResponse(200, json) };
    return JSON.parse(translation.forProvider(exchange, memory).body);
  };
  play(inJson('POST', SECRETS, { stringData: { k: 'one' } }), recorded('a'));
  play(inJson('POST', SECRETS, { stringData: { k: 'two' } }), recorded('b'));
  const dryRun = play(inJson('PATCH', `${SECRETS}/a?dryRun=All`, { stringData: { k: 'maybe' } }), recorded('a'));
  const { items } = play(get(SECRETS), { items: ['a', 'b', 'c'].map(recorded) });
  t.equal(dryRun.data.k, base64('maybe'));
  t.same(
    items.map(({ data }) => data.k),
    [base64('one'), base64('two'), 'c3RhbmQtaW4='],
  );
});

t.test('what cannot be recorded is refused', async (t) => {
  const { forUpstream } = trafficRulesOf(get(SECRETS)).translation;
  t.throws(() => forUpstream(get(`${SECRETS}?watch=true`)), /stream of changes/);
  t.throws(() => forUpstream({ ...get(SECRETS), method: 'POST', body: Buffer.from('data: {k: v}') }), /cannot scrub/);
});

t.test('another API under /api/v1 is left as it is', async (t) => {
  const request = inJson('POST', 'https://vault.example.com/api/v1/secrets', { data: { k: 'v' } });
  t.equal(stored(request), '{"data":{"k":"v"}}');
});
