import t from 'tap';
import { encodeJwt } from '../../../dist/text/jwt.js';
import { form, multipart } from '../../support/matching.js';
import { base64, exchangeWith, newScrubber, REDACTED, stored } from '../../support/scrubbing.js';
import { CLUSTERS, entry, request } from '../../support/traffic.js';

const SECRET = 'some-secret-value';

function knowing(...values) {
  const scrubber = newScrubber();
  for (const value of values) scrubber.addSecret({ value });
  return scrubber;
}

/** Those of the candidates that the scrubber would now replace anywhere. */
const knownAmong = (scrubber, candidates) => candidates.filter((value) => scrubber.holdsKnownSecret(value));

t.test('a secret leaves the URL, the headers and the body, and a message', async (t) => {
  const scrubber = knowing(SECRET);
  const holding = (value) => {
    const headers = { location: `/to/${value}` };
    const sent = request('POST', `${CLUSTERS}/${value}`, { [value]: `é ${value}` }, headers);
    return { sent, answer: { status: 201, headers, body: Buffer.from(`é ${value}`) } };
  };
  t.strictSame(scrubber.scrubRequest(holding(SECRET).sent), holding(REDACTED).sent);
  t.strictSame(scrubber.scrubResponse(holding(SECRET).answer), holding(REDACTED).answer);
  t.equal(scrubber.redact(`saw ${SECRET}`), `saw ${REDACTED}`);
});

t.test('a secret leaves binary data, and the other bytes stay', async (t) => {
  const holding = (value) => Buffer.concat([Buffer.of(0xff, 0), Buffer.from(value), Buffer.of(0xfe)]);
  t.strictSame(knowing('sécret-value').scrubBody(holding('sécret-value')), holding(REDACTED));
});

t.test('a secret leaves JSON however it is escaped there, and JSON inside a string', async (t) => {
  const scrubber = knowing('sécret&value');
  const body = '["s\\u00e9cret&value", "{\\"pw\\":\\"sécret\\\\u0026value\\"}"]';
  t.strictSame(JSON.parse(scrubber.scrubBody(Buffer.from(body))), [REDACTED, `{"pw":"${REDACTED}"}`]);
});

t.test('what holds no secret keeps every byte', async (t) => {
  const json = Buffer.from('{\n  "a": 1.0, "b": 12345678901234567890, "c": "\\u003c\\"{" }');
  for (const body of [json, Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))]) {
    t.ok(knowing(SECRET).scrubBody(body).equals(body));
  }
});

t.test('a number stays a number', async (t) => {
  const scrubber = knowing('12345678');
  t.strictSame(stored([12345678, 912345678, 123456789], scrubber), [12345678, 912345678, 123456789]);
});

t.test('a value of under 8 characters is replaced only in its own field', async (t) => {
  t.strictSame(stored({ password: 'short-7', copy: 'short-7' }), { password: `${REDACTED}-password`, copy: 'short-7' });
  t.equal(stored({ password: 'longer-8', copy: 'longer-8' }).copy, `${REDACTED}-password`);
});

t.test('the last guard knows learned secrets, but neither stand-ins nor ids', async (t) => {
  const scrubber = knowing(SECRET, `${REDACTED}-password`, 'me@acme.example');
  scrubber.addSecret({ value: 'tenant-1234', replacement: 'tenant-0000', isId: true });
  const candidates = [SECRET, base64(SECRET), `${REDACTED}-password`, 'tenant-1234', 'ya29.a-0123456789'];
  t.strictSame(knownAmong(scrubber, candidates), [SECRET, base64(SECRET)]);
  t.equal(scrubber.redact('tenant-1234'), 'tenant-1234', 'a message shows an id');
  t.equal(stored('tenant-1234', scrubber), 'tenant-0000', 'a cassette does not');
});

t.test('a value that a rule lets stay does not hide a secret inside it', async (t) => {
  const scrubber = knowing(SECRET);
  stored({ systemData: { createdBy: `app ${SECRET}` } }, scrubber);
  t.equal(scrubber.redact(`app ${SECRET}`), `app ${REDACTED}`);
});

t.test('no header is stored whose name says that it may hold a secret', async (t) => {
  const kept = ['content-type', 'etag', 'x-api-version', 'www-authenticate', 'x-keyword', 'x-author'];
  const dropped = [
    'authorization',
    'x-auth-user',
    'set-cookie',
    'x-amz-security-token',
    'x-api-key',
    'x-secret',
    'x-password',
    'x-credential',
    'x-session',
    'x-signature',
  ];
  const headers = Object.fromEntries([...kept, ...dropped].map((name) => [name, 'x']));
  t.strictSame(Object.keys(newScrubber().scrubRequest(request('GET', CLUSTERS, undefined, headers)).headers), kept);
});

t.test('a form is scrubbed field by field, and gives its secrets away', async (t) => {
  const scrubber = newScrubber();
  const sent = form({
    'Users.1.Password': 'secret one',
    'u[password]': 'pw',
    config: '{"privateKey":"secret two"}',
    name: 'public name',
    sig: 'x1',
  });
  scrubber.learnRequest(sent);
  t.strictSame(Object.fromEntries(new URLSearchParams(String(scrubber.scrubRequest(sent).body))), {
    'Users.1.Password': 'tfvcr-redacted-password',
    'u[password]': 'tfvcr-redacted-password',
    config: '{"privateKey":"tfvcr-redacted-privateKey"}',
    name: 'public name',
    sig: 'tfvcr-redacted',
  });
  t.equal(
    scrubber.redact('secret one, secret two, public name'),
    'tfvcr-redacted-password, tfvcr-redacted-privateKey, public name',
  );
});

t.test('multipart is scrubbed part by part, and gets a boundary that never changes', async (t) => {
  const scrubber = newScrubber();
  const upload = (boundary, json, password) =>
    multipart(
      boundary,
      ['content-type: application/json', json],
      ['content-disposition: form-data; name="password"', password],
      ['x-a: 1', '\xff\r\n'],
    );
  const sent = upload('f00d', '{"privateKey":"secret two"}', 'secret one');
  t.strictSame(
    scrubber.scrubRequest(sent),
    upload('tfvcr-boundary', '{"privateKey":"tfvcr-redacted-privateKey"}', 'tfvcr-redacted-password'),
  );
  scrubber.learnRequest(sent);
  t.notMatch(scrubber.redact('secret one, secret two'), 'secret');
  t.match(
    scrubber.scrubRequest(upload('f00d', '--tfvcr-boundary', '')).headers['content-type'],
    /boundary=tfvcr-boundary-x$/,
  );
});

t.test('a request gives away the secrets in its headers, its URL and its body', async (t) => {
  const scrubber = newScrubber();
  const headers = {
    authorization: 'Basic secret-01',
    'x-auth-token': 'secret-02 with more',
    'x-api-key': 'secret-03',
    apikey: 'secret-04',
    'x-client-secret': 'secret-05',
    cookie: 'a=secret-06; b=secret-07',
    'user-agent': 'public-01',
  };
  scrubber.learnRequest(request('POST', `${CLUSTERS}?sig=secret-08&a=public-02`, { password: 'secret-09' }, headers));
  scrubber.learnRequest(request('POST', CLUSTERS, Buffer.from('a=public-03&client_secret=secret-10')));
  scrubber.learnRequest(request('POST', CLUSTERS, { link: '/?sig=secret-11', name: 'public-04' }, { cookie: 'none' }));
  const secrets = ['01', '02 with more', '03', '04', '05', '06', '07', '08', '09', '10', '11'].map(
    (it) => `secret-${it}`,
  );
  const others = ['public-01', 'public-02', 'public-03', 'public-04', 'with more'];
  t.strictSame(knownAmong(scrubber, [...secrets, ...others]), secrets);
});

t.test("an answer gives away its cookies, but not the cookies' attributes", async (t) => {
  const scrubber = newScrubber();
  const exchange = exchangeWith({});
  exchange.response.headers['set-cookie'] = 'sid=secret-01; Domain=public.example, my.id=secret-02; Path=/public/path';
  scrubber.learnExchange(exchange);
  const candidates = ['secret-01', 'secret-02', 'public.example', '/public/path'];
  t.strictSame(knownAmong(scrubber, candidates), ['secret-01', 'secret-02']);
});

t.test('a token gives away the claims that its cloud says are secret', async (t) => {
  const scrubber = newScrubber();
  const authorization = `Bearer ${encodeJwt({ upn: 'me@acme.example' }, 'signature')}`;
  scrubber.learnRequest(request('GET', 'https://management.azure.com/', undefined, { authorization }));
  t.equal(scrubber.redact('by me@acme.example'), 'by tfvcr-caller@example.com');
});

t.test('token traffic gives away its tokens and its caller, as JSON or as a form', async (t) => {
  const secrets = {
    subject_token: 'secret-01',
    secret_key: 'secret-02',
    assertion: 'secret-03',
    Email: 'secret-04',
    value: 'secret-05',
  };
  const others = {
    token_type: 'public-01',
    assertion_type: 'public-02',
    email_verified: 'public-03',
    values: 'public-04',
    max_value: 'public-05',
  };
  const pairs = { ...secrets, ...others };
  for (const body of [JSON.stringify({ outer: { inner: pairs } }), new URLSearchParams(pairs).toString()]) {
    const scrubber = newScrubber();
    scrubber.learnTokenTraffic({ body: Buffer.from(body) });
    scrubber.learnTokenTraffic({ body: Buffer.from('"public-01"') });
    t.strictSame(knownAmong(scrubber, Object.values(pairs)), Object.values(secrets));
  }
});

t.test('the project and its number become placeholders, but a longer name in the test stays', async (t) => {
  const scrubber = newScrubber();
  scrubber.keepIdsIn('project = "acme-dev-shared"\nprefix = "my-acme"');
  scrubber.addIdentifier('acme-dev', 'tfvcr-project');
  const answerFor = (id, number) => ({
    projectNumber: String(number),
    names: [
      `projects%2F${id}`,
      `${id}.svc.id.goog`,
      `x${id}x`,
      `my-${id}`,
      `service-${number}@x`,
      base64(`in ${id} now`),
    ],
    shared: 'acme-dev-shared',
    byProject: { [id]: number },
  });
  t.strictSame(stored(answerFor('acme-dev', 482910375561), scrubber), answerFor('tfvcr-project', 100000000001));
  t.equal(scrubber.redact('acme-dev'), 'acme-dev', 'messages keep the project');
});

t.test('a short project id is replaced only as a whole word, and not inside its placeholder', async (t) => {
  const scrubber = newScrubber();
  scrubber.addIdentifier('tfvcr', 'tfvcr-project');
  t.equal(stored('tfvcr mytfvcr tfvcr-project', scrubber), 'tfvcr-project mytfvcr tfvcr-project');
});

t.test('each project number gets a placeholder of its own, unless the test spells it out', async (t) => {
  const scrubber = newScrubber();
  scrubber.keepIdsIn('number = 99999999');
  const exchange = entry(1, request('GET', 'https://example.googleapis.com/v1/projects/11111111'), [
    'projects/99999999',
    'projects/11111111',
    'projects/33333333',
  ]);
  exchange.response.headers.location = '/v1/projects/22222222';
  scrubber.learnExchange(exchange);
  t.strictSame(
    stored([11111111, 22222222, 33333333, 99999999], scrubber),
    [100000000001, 100000000002, 100000000003, 99999999],
  );
});

t.test("a replay gives a config's own secrets back, and no others", async (t) => {
  const scrubber = newScrubber([{ pattern: /corp-\d/ }]);
  const config = { password: 'short', note: 'in corp-4', name: 'c' };
  const { response } = exchangeWith(stored({ ...config, privateKey: 'from the cloud' }, scrubber));
  t.strictSame(scrubber.restoreSent(response), response);

  scrubber.rememberSent(request('POST', CLUSTERS, config));
  scrubber.rememberSent(request('POST', CLUSTERS, { echo: `${REDACTED}-password` }));
  const restored = scrubber.restoreSent(response);
  t.strictSame(JSON.parse(restored.body), { ...config, privateKey: `${REDACTED}-privateKey` });
  t.strictSame([restored.status, restored.headers], [response.status, response.headers]);
});

t.test('giving secrets back leaves a body that is not JSON alone', async (t) => {
  const scrubber = newScrubber();
  const body = Buffer.concat([Buffer.from('"\\x" '), Buffer.of(0xff)]);
  scrubber.rememberSent(request('POST', CLUSTERS, body));
  scrubber.rememberSent(request('POST', CLUSTERS, { password: 'short' }));
  t.strictSame(scrubber.restoreSent(exchangeWith(body).response).body, body);
});

t.test('an answer that is a token and nothing else gives it away', async (t) => {
  const token = 'a-bare.token_of~some+length/1';
  const isLearned = (body, value) => {
    const scrubber = newScrubber();
    scrubber.learnTokenTraffic({ body: Buffer.from(body) });
    return scrubber.redact(`<${value}>`) === `<${REDACTED}>`;
  };
  t.ok(isLearned(token, token));
  t.ok(isLearned(`${token}==\r\n`, `${token}==`));
  for (const text of ['not-found', `no ${token}`, `${token} is unknown`, `${token}?a`]) {
    t.notOk(isLearned(text, text), text);
  }
});

t.test("a user's field may be copied from a state or a mismatch", async (t) => {
  const answer = { pools: [{ adminPin: SECRET }], other: { adminPin: 'public' } };
  for (const field of ['$.pools[0].adminPin', 'pools[].admin_pin', 'pools[12].ADMIN-PIN', 'pools.10.admin_pin']) {
    const clean = stored(answer, newScrubber([{ field }]));
    t.notMatch(clean.pools[0].adminPin, SECRET, field);
    t.equal(clean.other.adminPin, 'public');
  }
});

t.test('an id that a cloud finds is replaced from 8 characters on', async (t) => {
  const scrubber = newScrubber();
  for (const value of ['1234567', '87654321']) scrubber.addSecret({ value, replacement: 'ID', isId: true });
  t.same(stored(['1234567', '87654321'], scrubber), ['1234567', 'ID']);
  t.equal(scrubber.secretCount, 0);
});
