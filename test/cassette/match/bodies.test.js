// Forms, multipart, headers, and the `traffic` rules of the config.
import t from 'tap';
import { keyOf, partsOf } from '../../../dist/cassette/match/identity.js';
import { Matcher } from '../../../dist/cassette/match/matcher.js';
import { configuredRules } from '../../../dist/clouds/configured.js';
import { API, cassetteOf, failureOf, form, get, multipart, post, RULES, replay } from '../../support/matching.js';
import { entry, request } from '../../support/traffic.js';

const key = (sent, rulesOf = RULES) => keyOf(sent, rulesOf(sent));
const contentOf = (sent) => Object.fromEntries([...partsOf(sent, RULES(sent))].slice(3));
const allDiffer = (t, requests, rulesOf) =>
  t.equal(new Set(requests.map((it) => key(it, rulesOf))).size, requests.length);
const allMatch = (t, requests, rulesOf) => t.equal(new Set(requests.map((it) => key(it, rulesOf))).size, 1);
const withRule = (rule) => configuredRules({ traffic: [rule] });

t.test('a form is read by its fields, with its lists', async (t) => {
  t.strictSame(contentOf(form('b=x+y&a=1&a=2&Ids.2=q&Ids.1=p&Rule.1.Port=80&Gap.2=z&Zero.0=n')), {
    'a[0]': '"1"',
    'a[1]': '"2"',
    b: '"x y"',
    'Gap.2': '"z"',
    'Zero.0': '"n"',
    'Ids[0].value': '"p"',
    'Ids[1].value': '"q"',
    'Rule[0].Port': '"80"',
  });
  allMatch(t, [form('a=1&b=x+y'), form('b=x%20y&a=1')]);
  allDiffer(
    t,
    ['I.1=p&I.2=q', 'I.1=q&I.2=p', 'I.1=p&I.3=q', 'I.1=p&I.4=q'].map((it) => form(it)),
  );
  const many = Array.from({ length: 12 }, (_, index) => [`Ids.${index + 1}`, 'x']);
  t.ok('Ids[11].value' in contentOf(form(many)));
  t.strictSame(contentOf({ ...form(''), body: Buffer.from('{"a":"b=c"}') }), { a: '"b=c"' });
});

t.test('a list of keys and values is a map, whose order does not count', async (t) => {
  allMatch(t, [
    form('T.1.Key=a&T.1.Value=1&T.2.Key=b&T.2.Value=2'),
    form('T.2.Key=a&T.2.Value=1&T.1.Key=b&T.1.Value=2'),
  ]);
  const bothOrders = (list) => [post('/', list), post('/', list.toReversed())];
  allMatch(t, bothOrders([{ value: 1, key: 'b' }, { key: 'a' }, { key: 'c' }]));
  for (const list of [
    [
      { key: 'a', value: 1 },
      { key: 'a', value: 2 },
    ],
    [{ key: 'a', keys: 1 }, { key: 'b' }],
    [{ key: 'a', mykey: 1 }, { key: 'b' }],
    [{ value: 'a' }, { value: 'b' }],
    [{ key: 1 }, { key: 'b' }],
  ]) {
    allDiffer(t, bothOrders(list));
  }
});

t.test('multipart is read part by part, whatever its boundary', async (t) => {
  const upload = (boundary, text = 'one\ntwo') =>
    multipart(
      boundary,
      ['Content-Type: application/json', '{"name":"o"}'],
      ['X-B: 2\r\nX-A: 1', text],
      ['Content-Disposition: form-data; name="file"', '\xff'],
    );
  t.match(Object.entries(contentOf(upload('b1'))), [
    ['part 1: header content-type', '"application/json"'],
    ['part 1: name', '"o"'],
    ['part 2: header x-a', '"1"'],
    ['part 2: header x-b', '"2"'],
    ['part 2: (line 1)', '"one\\n"'],
    ['part 2: (line 2)', '"two"'],
    ['part file: header content-disposition', /file/],
    ['part file: (bytes)', /^1 bytes, sha256 a8100ae6/],
  ]);
  allMatch(t, [upload('b1'), upload('b2')]);
  t.match(
    await failureOf(replay(cassetteOf([entry(1, upload('b1'))]), [upload('b2', 'one\n2')])),
    /:\n {2}part 2: \(line 2\): recorded "two", sent "2"$/,
  );

  const field = (name, value) => [`Content-Disposition: form-data; name="${name}"`, value];
  allMatch(t, [multipart('b', field('a', 1), field('b', 2)), multipart('b', field('b', 2), field('a', 1))]);
  t.match(contentOf(multipart('b', field('a', 1), field('a', 2))), {
    'part a: (body)': '1',
    'part a (2): (body)': '2',
  });
  const cut = { ...upload('b1'), body: Buffer.from('--b1\r\n\r\nnever closed') };
  t.ok('(line 1)' in contentOf(cut));
});

t.test('a long value is shown around its first difference', async (t) => {
  const text = (word, before = 500, after = 500) =>
    post('/', Buffer.from(`${'a'.repeat(before)}${word}${'z'.repeat(after)}`));
  const changeOf = (...requests) =>
    replay(cassetteOf([entry(1, requests[0])]), [requests[1]]).catch(({ failure }) => failure.changes[0]);
  t.match(await changeOf(text('OLD'), text('NEW')), { recorded: /^…a{40}OLDz{157}…$/, sent: /^…a{40}NEWz{157}…$/ });
  t.match(await changeOf(text('OLD', 0), text('NEW', 0, 195)), { recorded: /^"OLDz{196}…$/, sent: /^"NEWz{195}"$/ });
  t.match(await changeOf(text('OLD', 500, 0), text('NEW', 500, 0)), { sent: /^…a{40}NEW"$/ });
});

t.test('headers count where they name an operation, a condition or the billed project', async (t) => {
  const withHeader = (name, value = 'x') => request('GET', API, undefined, { [name]: value });
  const counted = [
    'x-amz-target',
    'if-none-match',
    'x-goog-if-generation-match',
    'x-goog-user-project',
    'x-amz-meta-team',
  ];
  allDiffer(t, [get(''), withHeader('if-none-match', 'y'), ...counted.map((name) => withHeader(name))]);
  allMatch(t, [get(''), ...['user-agent', 'x-amz-date', 'x-api-version'].map((name) => withHeader(name))]);
  allDiffer(t, [get(''), withHeader('x-api-version')], withRule({ headers: ['x-api-*'] }));
  const ofFormat1 = { ...cassetteOf([entry(1, get(''), 'ok')]), isFormat1: true };
  t.strictSame(await replay(ofFormat1, [withHeader('if-none-match')]), ['ok']);
});

t.test('alt=json and prettyPrint do not count, but alt=media does', async (t) => {
  allMatch(t, ['', '?alt=json', '?prettyPrint=false&alt=json'].map(get));
  allDiffer(t, ['', '?alt=media', '?other=json'].map(get));
});

t.test('an operation named Get, List or Describe is a read, as is what the config says', async (t) => {
  const isRead = (sent, rulesOf = RULES) => rulesOf(sent).isRead(sent);
  const target = (name) => request('POST', API, {}, { 'x-amz-target': `secrets.${name}` });
  const calls = [
    form('Action=GetUser'),
    target('DescribeSecret'),
    post('/?Action=ListQueues'),
    form('Action=Getaway'),
    target('Lookup'),
  ];
  t.strictSame(
    calls.map((it) => isRead(it)),
    [true, true, true, false, false],
  );
  const reads = [{ operation: 'Lookup' }, { path: /graphql$/, body: /"query"/ }];
  const more = [
    target('Lookup'),
    post('/graphql', { query: 1 }),
    post('/graphql', { mutation: 1 }),
    post('/x', { query: 1 }),
  ];
  t.strictSame(
    more.map((it) => isRead(it, withRule({ host: '*.example.com', reads }))),
    [true, true, false, false],
  );
  t.notOk(isRead(more[0], withRule({ host: 'example.com', reads })));
});

t.test('the config says which lists are sets', async (t) => {
  const orders = [
    ['a', 'b', 'c'],
    ['c', 'a', 'b'],
    ['b', 'c', 'a'],
  ].map((ports) => post('/', { rules: [{ ports }] }));
  for (const list of ['rules.ports', 'rules[3].ports', '*.ports']) allMatch(t, orders, withRule({ unordered: [list] }));
  allDiffer(t, orders, withRule({ unordered: ['rules', 'ports'] }));
});

t.test('the config ignores a part, or one value of it', async (t) => {
  const bodies = (...list) => list.map((body) => post('/', body));
  const whole = withRule({ ignore: ['pool.extra', '?requestId'] });
  allMatch(
    t,
    [
      ...bodies(
        {},
        { pool: {} },
        { pool: { extra: 1 } },
        { pool: { extra: [{ a: 1 }] } },
        { pool: { extra: { 'a.b': 1 } } },
      ),
      post('/?requestId=1'),
    ],
    whole,
  );
  allDiffer(t, bodies({}, { pool: { extras: 1 } }, { other: {} }, { pool: null }, { poo: {} }), whole);
  const onlyFalse = withRule({ ignore: [{ path: 'pools[0].spot', value: false }] });
  allMatch(
    t,
    bodies({ pools: [{ a: 1 }] }, { pools: [{ a: 1, spot: false }] }, { pools: [{ a: 1, spot: 'false' }] }),
    onlyFalse,
  );
  allDiffer(
    t,
    bodies({ pools: [{ a: 1 }] }, { pools: [{ a: 1, spot: true }] }, { pools: [{ a: 1, b: false }] }),
    onlyFalse,
  );
});

t.test('what was ignored is listed, once', async (t) => {
  const recorded = post('/pools', { pool: {}, same: 1 });
  const rulesOf = withRule({ ignore: [{ path: 'pool.spot', value: false }, 'same'] });
  const matcher = new Matcher(cassetteOf([entry(1, recorded), entry(1, recorded)]), rulesOf);
  for (const _ of [1, 2]) await matcher.answer(post('/pools', { pool: { spot: false }, same: 1 }));
  t.strictSame(matcher.ignored, [{ request: 'POST /pools', path: 'pool.spot', recorded: undefined, sent: 'false' }]);
});
