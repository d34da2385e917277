// What the verifying replays learn, and what a later replay makes of it.
import t from 'tap';
import { Learner } from '../../../dist/cassette/match/learner.js';
import {
  API,
  cassetteOf,
  failureOf,
  get,
  learn,
  multipart,
  post,
  put,
  RULES,
  remove,
  replay,
  setClock,
} from '../../support/matching.js';
import { entry, request } from '../../support/traffic.js';

setClock('2026-01-02T03:04:10Z');

/** One thing from its first read to its delete, as requests with their answers. */
const life = (name, size = 'e2-standard-4') => [
  [get(`/things/${name}`), 'absent', 404],
  [post('/things', { name, size }), { link: `${API}/things/${name}`, encoded: btoa(`name ${name}`) }],
  [get(`/things/${name}`), { name }],
  [remove(`/things/${name}`), 'deleted'],
];
const recordingOf = (calls) => cassetteOf(calls.map((call) => entry(1, ...call)));
const requestsOf = (calls) => calls.map(([sent]) => sent);
const learned = (calls, ...values) =>
  learn(recordingOf(calls(values[0])), ...values.slice(1).map((it) => requestsOf(calls(it))));
const oneWrite = (body) => (value) => [[post('/things', body(value)), 'ok']];

const NAMES = ['web-k3j9x2aa', 'web-p0q7m4bb', 'web-zz81ccd0'];
const cassette = await learned(life, ...NAMES);

t.test('a random name is learned, and bound in paths, bodies and answers', async (t) => {
  t.strictSame(cassette.facts, {
    ...recordingOf([]).facts,
    varying: [{ name: 'name', value: 'k3j9x2aa', pattern: '[A-Za-z\\d]{8}' }],
  });
  const calls = life('web-brandnew');
  t.strictSame(
    await replay(cassette, requestsOf(calls)),
    calls.map(([, answer]) => answer),
  );
});

t.test('nothing varies unless a replay showed it to', async (t) => {
  const steady = await learned(life, NAMES[0], NAMES[0]);
  t.strictSame(steady, recordingOf(life(NAMES[0])));
  t.match(await failureOf(replay(steady, requestsOf(life(NAMES[1])))), 'no answer to GET');
});

t.test('a change beside a varying value is a mismatch, and is the only difference named', async (t) => {
  const creating = (...args) => failureOf(replay(cassette, [life(...args)[1][0]]));
  t.match(
    await creating('web-brandnew', 'e2-standard-8'),
    /\nIt replaces POST .*:\n {2}size: recorded "e2-standard-4", sent "e2-standard-8"$/,
  );
  for (const name of ['api-brandnew', 'web-brandnew-x', 'x-web-brandnew', 'web-'])
    t.match(await creating(name), 'name: recorded');
});

t.test('a value is bound once, and by a write', async (t) => {
  const [one, other] = [requestsOf(life('web-first111')), requestsOf(life('web-second22'))];
  t.equal(await failureOf(replay(cassette, [other[0], ...one])), 'no failure');
  t.match(await failureOf(replay(cassette, [one[1], other[3]])), 'no answer to DELETE');
  const twice = await learned(
    oneWrite((it) => ({ a: it, b: `${it}.x` })),
    'k3j9x2aa',
    'p0q7m4bb',
  );
  t.equal(twice.facts.varying.length, 1);
  t.match(await failureOf(replay(twice, [post('/things', { a: 'first111', b: 'second22.x' })])), 'no answer');
  const unlike = learn(recordingOf(oneWrite((it) => it)({ a: 'k3j9x2aa', b: 'k3j9x2aa' })), [
    post('/things', { a: 'first111', b: 'second22' }),
  ]);
  t.match(await failureOf(unlike), 'no answer');
});

t.test('things with random names are told apart by the rest, in any order', async (t) => {
  const both = ([a, b]) => [life(`web-${a}`)[1], life(`api-${b}`)[1]];
  const known = await learn(
    recordingOf(both(['aaaa1111', 'bbbb2222'])),
    requestsOf(both(['cccc3333', 'dddd4444'])).reverse(),
  );
  t.strictSame(
    known.facts.varying.map(({ value }) => value),
    ['bbbb2222', 'aaaa1111'],
  );
  const answers = await replay(known, requestsOf(both(['eeee5555', 'ffff6666'])).reverse());
  t.match(answers, [{ link: /api-ffff6666$/ }, { link: /web-eeee5555$/ }]);
});

t.test('of things that differ only in their random names, the first is taken first', async (t) => {
  const calls = (names) => names.map((name, index) => [post('/things', { name }), index]);
  const recording = recordingOf(calls(['pn-magnificent-archimedes', 'pn-shy-bose']));
  const learner = new Learner(recording, RULES);
  t.strictSame(await replay(recording, requestsOf(calls(['pn-epic-turing', 'pn-calm-noether'])), { learner }), [0, 1]);
});

t.test('a value may stand in a host, a query, a header or a number, and may be short', async (t) => {
  const calls = (it) => [
    [
      request('PUT', `https://b-${it}.example.com/x%3A${it}?token=${it}`, { port: Number(it) }, { 'if-match': it }),
      [it, `1${it}`],
    ],
  ];
  const known = await learned(calls, '31234', '40711');
  t.strictSame(await replay(known, requestsOf(calls('52001'))), [['52001', '131234']]);
  const asText = { ...calls('52001')[0][0], body: Buffer.from('{"port":"52001"}') };
  t.match(await failureOf(replay(known, [asText])), 'port: recorded 31234, sent "52001"');
});

t.test('a nonce of reads may differ at every read', async (t) => {
  const calls = (it) => [[get(`/things?nonce=${it}`), { nonce: it }]];
  const known = await learn(await learned(calls, 'k3j9x2aa', 'p0q7m4bb'));
  t.match(known.facts.varying, [{ name: '?nonce' }]);
  t.strictSame(await replay(known, [get('/things?nonce=aaaa1111'), get('/things?nonce=bbbb2222')]), [
    { nonce: 'aaaa1111' },
    { nonce: 'bbbb2222' },
  ]);
  const unread = await learn(recordingOf(calls('k3j9x2aa')), requestsOf(calls('p0q7m4bb')), []);
  t.strictSame(unread.facts.varying, known.facts.varying);
});

t.test('two readings of a clock may be equal in one run and differ in the next', async (t) => {
  const calls = ([first, second]) => [
    [put('/a', { at: first }), first],
    [put('/b', { at: second, again: first }), second],
    [remove(`/at/${first}`), 'ok'],
  ];
  const times = (...seconds) => seconds.map((it) => `2026-01-02T03:04:${it}Z`);
  const known = await learned(calls, times(10, 10), times(20, 20), times(20, 20));
  t.match(await replay(known, requestsOf(calls(times(30, 31)))), { 0: times(30)[0], 2: 'ok' });
  const otherName = [...requestsOf(calls(times(30, 31))).slice(0, 2), remove(`/at/${times(59)}`)];
  t.match(await failureOf(replay(known, otherName)), 'no answer to DELETE');
});

t.test('later replays widen what the first took for fixed', async (t) => {
  const named = oneWrite((name) => ({ name }));
  t.match((await learned(named, 'xabcdef1', 'xbcdefg2', 'cdefghi3')).facts.varying, {
    length: 1,
    0: { pattern: /^\[/ },
  });
  const words = await learned(named, 'lb-epic-turing', 'lb-epic-noether', 'lb-brave-hopper');
  t.match(words.facts.varying, { length: 1, 0: { value: 'epic-turing' } });
});

t.test('a setting that differs is never let vary', async (t) => {
  const sized = oneWrite((size) => ({ size }));
  t.match(await failureOf(learned(sized, 'e2-standard-4', 'e2-standard-8')), 'size: recorded "e2-standard-4"');
  t.match(await failureOf(learned(sized, true, false)), 'no answer');
  t.match(await failureOf(learned(sized, undefined, 'abcdefgh')), 'no answer');
  t.match(await failureOf(learned(sized, 'abcdefgh', undefined)), 'no answer');
  t.match(await failureOf(learned(sized, '12345', 54321)), 'no answer');
  const bytes = (byte) => [[post('/things', Buffer.of(0xff, byte)), 'ok']];
  t.match(await failureOf(learned(bytes, 1, 2)), 'no answer');
  for (const values of [
    ['pd-balanced', 'pd-standard', 'pd-standard'],
    ['pd-balanced', 'pd-standard', 'pd-balanced'],
  ]) {
    const seen = values.map((it) => `"${it.slice(3)}"`).join(', ');
    t.match(
      await failureOf(learned(sized, ...values)),
      `would hide what the test checks: size\nIt is neither random nor a time: the recording and its replays sent ${seen}.`,
    );
  }
});

t.test('nor is what the cloud had said before, or what the recording has elsewhere', async (t) => {
  const picked = (zone) => [
    [get('/zone'), 'northeast'],
    [post('/things', { zone }), 'ok'],
  ];
  t.match(
    await failureOf(learned(picked, 'northeast', 'southwest')),
    /checks: zone\nThe cloud knew "northeast" before/,
  );
  t.match(await failureOf(learned(picked, 'southwest', 'northeast')), 'no answer');
});

t.test('a list that came in another order is a set, and other lists are not', async (t) => {
  const calls = oneWrite(([members, args]) => ({ rules: [{ members }], args }));
  const [abc, cab] = [
    ['aaaa', 'bbbb', 'cccc'],
    ['cccc', 'aaaa', 'bbbb'],
  ];
  const known = await learned(calls, [abc, abc], [cab, abc]);
  t.strictSame([known.facts.unordered, known.facts.varying], [['rules.members'], undefined]);
  t.equal(await failureOf(replay(known, requestsOf(calls([abc.toReversed(), abc])))), 'no failure');
  t.match(await failureOf(replay(known, requestsOf(calls([abc, cab])))), 'args[0]: recorded "aaaa", sent "cccc"');
  t.match(await failureOf(replay(known, requestsOf(calls([['aaaa', 'bbbb'], abc])))), 'rules[0].members[2]');
  const mixed = oneWrite(([name, list]) => ({ name, list }));
  t.match((await learned(mixed, ['k3j9x2aa', abc], ['p0q7m4bb', cab])).facts, {
    unordered: ['list'],
    varying: { length: 1 },
  });
});

t.test("a header that only the user's credentials add is dropped", async (t) => {
  const billed = (headers) => [[request('GET', API, undefined, headers), 'ok']];
  const known = await learned(billed, { 'x-goog-user-project': 'mine', range: '1' }, { range: '1' });
  t.strictSame(known.entries[0].request.headers, { range: '1' });
  t.match(await failureOf(learned(billed, {}, { 'x-goog-user-project': 'mine' })), 'header x-goog-user-project');
});

t.test('a replay that matched in a new way has to be confirmed', async (t) => {
  const learner = new Learner(recordingOf(life(NAMES[0])), RULES);
  t.notOk(learner.hasLearned);
  await replay(recordingOf(life(NAMES[0])), requestsOf(life(NAMES[1])), { learner });
  t.ok(learner.hasLearned);
  await replay(learner.conclude(), requestsOf(life(NAMES[2])), { learner });
  t.notOk(learner.hasLearned);
});

const withVarying = (calls, ...varying) => ({
  ...recordingOf(calls),
  facts: { varying: varying.map(([value, pattern]) => ({ name: 'name', value, pattern })) },
});

t.test('a bound value holds in later bodies, also beside one that is not bound yet', async (t) => {
  const calls = (name, again = name, token = 'tttt1111') => [
    [post('/things', { name }), 'ok'],
    [put('/links/l', { to: `${again}/${token}` }), `${again} ${token}`],
  ];
  const known = withVarying(calls('aaaa1111'), ['aaaa1111', '\\w+'], ['tttt1111', '\\w+']);
  t.strictSame(await replay(known, requestsOf(calls('bbbb2222', 'bbbb2222', 'uuuu2222'))), ['ok', 'bbbb2222 uuuu2222']);
  const changed = requestsOf(calls('bbbb2222', 'cccc3333'));
  t.match(await failureOf(replay(known, changed)), 'to: recorded');
  t.match(await failureOf(learn(known, changed)), 'to: recorded');
});

t.test('a value is found behind escapes, and a short one only where it stands alone', async (t) => {
  const timed = (at) => [[request('PUT', `${API}/at/${encodeURIComponent(at)}`, { text: `a\n${at}%41` }), 'ok']];
  const known = await learned(timed, '2026-01-02T03:04:05.1Z', '2026-01-02T03:04:06.2Z');
  t.match(known.facts.varying, { length: 1, 0: { name: 'text', value: '2026-01-02T03:04:05.1Z' } });
  t.equal(await failureOf(replay(known, requestsOf(timed('2026-01-02T03:05:09.345Z')))), 'no failure');

  const fits = async (value, recorded, sent) => {
    const cassette = withVarying(oneWrite((name) => ({ name }))(recorded), [value, '\\d+'], ['1234567890123', 'x']);
    return (await failureOf(replay(cassette, [post('/things', { name: sent })]))) === 'no failure';
  };
  t.ok(await fits('1234567', 'a-1234567', 'a-99'));
  t.notOk(await fits('1234567', 'a1234567', 'a99'));
  t.ok(await fits('12345678', 'a12345678', 'a99'));
  t.ok(await fits('12345678', '1234567890123', 'x'), 'the longer of two values wins');
});

t.test('values that are learned in different replays, or in one request, all stay', async (t) => {
  const pair = oneWrite(([a, b]) => ({ a, b }));
  const known = await learned(pair, ['1767323045', 'aaaa1111'], ['1767323046', 'bbbb2222'], ['1767323046', 'cccc3333']);
  t.match(known.facts.varying, { length: 2 });
  const late = (token, at) => [
    [put('/a', { at }), 'ok'],
    [put('/b', { token }), 'ok'],
  ];
  const runs = [late('bbbb2222', '1767323045'), late('cccc3333', '1767323046')].map(requestsOf);
  t.match((await learn(recordingOf(late('aaaa1111', '1767323045')), ...runs)).facts.varying, [
    { name: 'at' },
    { name: 'token' },
  ]);
  const nested = (short, long) => [
    [put('/a', { short }), 'ok'],
    [put('/b', { long }), 'ok'],
  ];
  const both = await learn(recordingOf(nested('1111', 'x1111y')), requestsOf(nested('2222', 'z3333w')));
  t.match(both.facts.varying, { length: 2 });
});

t.test('a time may vary although the cloud gave it too, and a name is known by its field', async (t) => {
  const stamped = (at) => [
    [get('/now'), '1767323045'],
    [put('/a', { at }), 'ok'],
  ];
  t.match((await learned(stamped, '1767323045', '1767323046')).facts.varying, [{ name: 'at' }]);
  const inPathOnly = (name) => [[put(`/things/${name}`, { size: 1 }), 'ok']];
  t.match((await learned(inPathOnly, 'aaaa1111', 'bbbb2222')).facts.varying, [{ name: '(path)' }]);
  const shrinking = learned(
    oneWrite((name) => ({ name })),
    'aaaa1111',
    'bbbb2222',
    'c',
  );
  t.match(await shrinking.catch(({ failure }) => failure), {
    kind: 'nondeterministic',
    message: /Too little of it differs/,
  });
});

t.test('a list is a set only where its order is what differs', async (t) => {
  const listed = oneWrite((list) => ({ list }));
  t.match((await learned(listed, ['mmmm', 'aaaa1111'], ['mmmm', 'zzzz2222'])).facts, {
    unordered: undefined,
    varying: { length: 1 },
  });
  const rules = oneWrite((order) => ({ z: order, rules: order.map((name) => ({ name, ports: [1, 2] })) }));
  t.strictSame((await learned(rules, ['a', 'b'], ['b', 'a'])).facts.unordered, ['rules', 'z']);
  const upload = (list) => [[multipart('b', ['x-a: 1', JSON.stringify({ list })]), 'ok']];
  t.strictSame((await learned(upload, ['a', 'b'], ['b', 'a'])).facts.unordered, ['list']);
});

t.test('a read of a random name is not taken for a shorter path that came before it', async (t) => {
  const calls = (name) => [[get('/serverConfig'), 'versions'], ...life(name)];
  const cassette = await learn(recordingOf(calls('tf-test-k3j9x2aa')), requestsOf(calls('tf-test-p0q7m4zz')));
  t.same(
    cassette.facts.varying.map(({ value }) => value),
    ['k3j9x2aa'],
  );
});
