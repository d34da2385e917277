import t from 'tap';
import { keyOf, partsOf } from '../../../dist/cassette/match/identity.js';
import { trafficRulesOf } from '../../../dist/clouds/clouds.js';
import { CLUSTERS, request } from '../../support/traffic.js';

const key = (sent) => keyOf(sent, trafficRulesOf(sent));
const withBody = (body, url = CLUSTERS) => request('PUT', url, Buffer.from(body));
const nested = (depth, leaf) => '['.repeat(depth) + leaf + ']'.repeat(depth);

const parts = (sent) => Object.fromEntries(partsOf(sent, trafficRulesOf(sent)));
const ADDRESS = { '(method)': 'PUT', '(host)': 'example.com', '(path)': '/a' };
const partsOfBody = (body) =>
  Object.fromEntries(Object.entries(parts(withBody(body))).filter(([name]) => !(name in ADDRESS)));

t.test('bodies that only look alike do not match', async (t) => {
  const bodies = [
    '',
    '{}',
    '[]',
    '{"a":null}',
    '{"a":0}',
    '{"a":"0"}',
    '{"a":[]}',
    '{"a":{}}',
    '{"a":{"b":1}}',
    '{"a.b":1}',
    '{"a":{"0":1}}',
    '{"a":[1]}',
    '{"a":[1,2]}',
    '{"a":[2,1]}',
    '{"a":9007199254740992}',
    '{"a":9007199254740993}',
    '{"a":"9007199254740993"}',
    nested(5000, '1'),
    nested(5000, '2'),
    [0x22, 0xfe, 0x22],
    [0x22, 0xff, 0x22],
  ];
  t.equal(new Set(bodies.map((body) => key(withBody(body)))).size, bodies.length);
});

t.test('the method, host, path and query all count', async (t) => {
  const requests = [
    ...['', '/x', '?a=1', '?a=2', '?b=1', '?a=1&a=2', '?a=2&a=1', '?a=1,2'].map((end) =>
      request('GET', CLUSTERS + end),
    ),
    request('GET', CLUSTERS.replace('container', 'other')),
    request('DELETE', CLUSTERS),
  ];
  t.equal(new Set(requests.map(key)).size, requests.length);
});

t.test('ordinary headers, spacing, escapes and the order of parameters do not count', async (t) => {
  t.equal(
    key(request('GET', `${CLUSTERS}?a=1&b=x+y`)),
    key(request('GET', `${CLUSTERS}?b=x%20y&a=1`, undefined, { 'user-agent': 'other' })),
  );
  t.equal(key(withBody('{"a":"<","b":1.0}')), key(withBody('{ "b": 1,\n "a": "\\u003c" }')));
});

t.test("the order of an IAM binding's members does not count, but only where a cloud says so", async (t) => {
  const [ab, ba] = ['{"members":["a","b"]}', '{"members":["b","a"]}'];
  t.equal(key(withBody(ab)), key(withBody(ba)));
  t.not(key(withBody(ab, 'https://example.com')), key(withBody(ba, 'https://example.com')));
  t.strictSame(partsOfBody('{"members":"all"}'), { members: '"all"' });
});

t.test('each part has a name that a user can find in the request', async (t) => {
  const body = '{"pool":{"tags":["x",{"on":true}],"my-labels":{"a.b/c":"d","e.":1},"none":{}}}';
  t.strictSame(parts(withBody(body, 'https://example.com/a?mask=x&mask=y')), {
    ...ADDRESS,
    '?mask': '"x","y"',
    'pool.my-labels["a.b/c"]': '"d"',
    'pool.my-labels["e."]': '1',
    'pool.none': '{}',
    'pool.tags[0]': '"x"',
    'pool.tags[1].on': 'true',
  });
  t.strictSame(partsOfBody(''), {});
  t.strictSame(partsOfBody('"text"'), { '(body)': '"text"' });
  t.strictSame(partsOfBody('[999999999999999,9007199254740993]'), {
    '[0]': '999999999999999',
    '[1]': '"9007199254740993 (number)"',
  });
});

t.test('other bodies are text, or bytes that are known by size and digest', async (t) => {
  t.strictSame(partsOfBody('a="1'), { '(text)': '"a=\\"1"' });
  t.strictSame(partsOfBody('"\\x"'), { '(text)': '"\\"\\\\x\\""' });
  t.strictSame(Object.keys(partsOfBody('x\n'.repeat(10_001))), ['(text)']);
  t.equal(Object.keys(partsOfBody('x\n'.repeat(10_000))).length, 10_000);
  t.match(partsOfBody([0xff]), { '(bytes)': /^1 bytes, sha256 a8100ae6/ });
});

t.test('JSON is compared by path down to 200 levels, and as text below that', async (t) => {
  t.strictSame(partsOfBody(nested(200, '1')), { ['[0]'.repeat(200)]: '1' });
  t.strictSame(Object.keys(partsOfBody(nested(201, '1'))), ['(text)']);
});
