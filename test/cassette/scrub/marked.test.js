// Secrets that are known by Terraform's marks or by their names, and how a replay tells that one has changed.
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { agreedBetween, fingerprintOf, isFingerprint } from '../../../dist/cassette/scrub/fingerprints.js';
import { RuleUse, warningsOnRules } from '../../../dist/cassette/scrub/rule-use.js';
import { Scrubber } from '../../../dist/cassette/scrub/scrubber.js';
import { compileRules } from '../../../dist/cassette/scrub/secret-rules.js';
import { base64, exchangeWith, newScrubber, pem, REDACTED, stored } from '../../support/scrubbing.js';
import { CLUSTERS, request } from '../../support/traffic.js';

const STRONG = 'Strong-value-4471';

function marking(values, scrubber = newScrubber()) {
  scrubber.addMarked(values.map(([name, value, isDerived = false]) => ({ name, value, isDerived })));
  return scrubber;
}
const restored = (scrubber, answer, resource) =>
  JSON.parse(scrubber.restoreSent(exchangeWith(answer).response, resource).body);

t.test('each marked value gets a stand-in of its own, which a replay turns back', async (t) => {
  const scrubber = marking([
    ['key', STRONG],
    ['key', 'another-value'],
    ['a.b', 'https://host.internal/x'],
    ['again', STRONG],
  ]);
  const answer = { a: `<${STRONG}>`, password: 'another-value', c: 'https://host.internal/x' };
  const clean = stored(answer, scrubber);
  t.same(clean, { a: `<${REDACTED}-key>`, password: `${REDACTED}-key-2`, c: `https://${REDACTED}-a_b.example.com` });
  t.same(restored(scrubber, clean), answer);
  t.equal(scrubber.secretCount, 3);
});

t.test('a short or ordinary word goes only where it stands alone', async (t) => {
  const scrubber = marking([
    ['pin', 'abcd'],
    ['password', 'password'],
    ['tiny', 'xyz'],
  ]);
  t.equal(
    scrubber.redact('abcd abcde xyz password passwords'),
    `${REDACTED}-pin abcde xyz ${REDACTED}-password passwords`,
  );
  t.notOk(scrubber.holdsKnownSecret('passwords abcde'));
});

t.test('a value that is only made from a secret keeps its other parts', async (t) => {
  const scrubber = marking([
    ['url', `user=me&key=${STRONG}`, true],
    ['hash', 'made-of-nothing-known', true],
    ['key', STRONG],
  ]);
  t.equal(
    scrubber.redact(`user=me&key=${STRONG} made-of-nothing-known`),
    `user=me&key=${REDACTED}-key ${REDACTED}-hash`,
  );
});

t.test("a stand-in from the cassette's answers keeps its label taken, as in the recording", async (t) => {
  const scrubber = marking([
    ['key', `${REDACTED}-key`],
    ['key', STRONG],
  ]);
  t.equal(scrubber.redact(STRONG), `${REDACTED}-key-2`);
});

t.test('in the replay of a cassette that lists no secret, marks change only messages', async (t) => {
  const scrubber = marking([['key', STRONG]], new Scrubber(compileRules([]), { recorded: {} }));
  t.same(stored({ a: STRONG }, scrubber), { a: STRONG });
  t.equal(scrubber.redact(STRONG), `${REDACTED}-key`);
});

t.test('what cannot be edited gives way as a whole, wherever it stands', async (t) => {
  const scrubber = marking([['key', STRONG]]);
  const hex = Buffer.from(STRONG).toString('hex');
  const sent = {
    ...request('POST', `${CLUSTERS}/${hex}?a=${hex}&b=1`),
    headers: { 'x-a': `of ${hex}` },
    body: gzipSync(STRONG),
  };
  const { url, headers, body } = scrubber.scrubRequest(sent);
  t.equal(url, `${CLUSTERS}/${REDACTED}-encoded?a=${REDACTED}-encoded&b=1`);
  t.match(headers['x-a'], /^of \S+$/);
  t.notMatch(headers['x-a'], hex);
  t.equal(String(body), `${REDACTED}-encoded`);
  const key = gzipSync(pem('RSA PRIVATE KEY')).toString('base64');
  t.not(stored({ key }).key, key, 'a private key needs no mark');
});

t.test('a change beside a secret in gzip still shows, and a change to the secret does not', async (t) => {
  const zipped = (text, secret = STRONG) =>
    stored({ a: `run ${gzipSync(`${text} ${secret}`).toString('base64')} now` }, marking([['key', secret]])).a;
  t.match(zipped('mode=one'), /^run \S+ now$/);
  t.not(zipped('mode=one'), zipped('mode=two'));
  t.equal(zipped('mode=one'), zipped('mode=one', 'hunter2-weak'));
});

t.test('a secret that is folded over lines leaves no word in a message', async (t) => {
  const scrubber = marking([['key', 'first-part second-part third-part']]);
  t.equal(scrubber.redact('sent "p: first-part\\n  second-part third-part" there'), `sent "${REDACTED}-encoded" there`);
  t.notMatch(scrubber.redact('a: first-part\n  second-part\n  third-part'), 'part');
});

t.test('a marked value goes where it is JSON itself, a number or a key', async (t) => {
  const json = '{"greeting":"hello world"}';
  const scrubber = marking([
    ['content', json],
    ['account', '55544433322'],
    ['owner', 'Some-Owner-Name'],
  ]);
  const body = scrubber.scrubBody(Buffer.from(json));
  t.equal(String(body), `{"redacted":"${REDACTED}-content"}`);
  t.equal(String(scrubber.restoreSent({ body }).body), json);
  const sent = { n: 55544433322, labels: { 'some-owner-name': 'a' } };
  scrubber.rememberSent(request('POST', CLUSTERS, sent));
  const clean = stored(sent, scrubber);
  t.same(clean, { n: `${REDACTED}-account`, labels: { [`${REDACTED}-encoded`]: 'a' } });
  t.same(restored(scrubber, clean).labels, sent.labels);
});

t.test('a value with parts that tfvcr does not know goes as a whole', async (t) => {
  const scrubber = marking([['key', STRONG]]);
  scrubber.addMarked([{ name: 'text', value: `${STRONG} and more`, isDerived: true }], { hasUnknownParts: true });
  t.equal(scrubber.redact(`${STRONG} and more`), `${REDACTED}-text`);
});

t.test('two such values come back each in its own resource and field', async (t) => {
  const secrets = ['a', 'b', 'c'].map((before) => before + STRONG);
  const scrubber = marking(secrets.map((secret) => ['key', secret]));
  const [a, b, c] = secrets.map((secret) => gzipSync(secret).toString('base64'));
  scrubber.rememberSent(request('POST', CLUSTERS, { x: a, y: b }), 'first');
  scrubber.rememberSent(request('POST', CLUSTERS, { x: c }), 'second');
  const clean = stored({ x: a, y: b }, scrubber);
  t.same(restored(scrubber, clean, 'first'), { x: a, y: b });
  t.same(restored(scrubber, clean, 'a list'), { x: c, y: c });
});

t.test('a name gives a secret away, unless the value only refers to one', async (t) => {
  const secretNames = [
    'rootPassword',
    'db_passwd',
    'passphrase',
    'X-Api-Key',
    'sharedSecret',
    'auth_token',
    'DB_PASS',
    'TOKEN',
    'secretAccessKey',
  ];
  for (const name of secretNames) {
    t.notMatch(JSON.stringify(stored({ [name]: STRONG })), STRONG, name);
    t.notMatch(JSON.stringify(stored({ env: [{ name, value: STRONG }] })), STRONG, `${name} in a pair`);
  }
  t.notMatch(JSON.stringify(stored({ key: 'db_secret', value: STRONG })), STRONG);
  t.notMatch(JSON.stringify(stored({ text: JSON.stringify({ rootPassword: STRONG }) })), STRONG);
  for (const kept of [
    { nextPageToken: STRONG, page_token: STRONG, passwordPolicy: STRONG, BYPASS: STRONG, TOKEN_URL: STRONG },
    {
      apiKey: 'projects/p/keys/k',
      rootPassword: '/run/secrets/a',
      DB_PASS: '$(OTHER_VALUE)',
      authToken: 'arn:aws:secret',
    },
    { name: 'LOG_LEVEL', value: STRONG },
  ]) {
    t.same(stored(kept), kept);
  }
});

t.test('only a secret that is hard to guess gets a fingerprint, which is another in each test', async (t) => {
  t.match(fingerprintOf(STRONG, 'a'), /^[\da-f]{3}$/);
  t.not(fingerprintOf(STRONG, 'a'), fingerprintOf(STRONG, 'b'));
  const isGuessable = (secret) => fingerprintOf(secret, 'a') === 'guessable';
  t.same(['Abcdefghij1', 'abcdefghijklmnopqr1', 'Aa1-Aa1-Bb2-Aa1-'].map(isGuessable), [true, true, true]);
  t.same(['Abcdefghijk1', 'abcdefghij-1', 'abcdefghijklmnopqrs1'].map(isGuessable), [false, false, false]);
});

t.test('a request with another secret under a recorded label is told', async (t) => {
  const sending = (value) => [
    marking([
      ['key', value],
      ['unsent', 'never-sent-at-all'],
    ]).sent,
    request('POST', CLUSTERS, { a: base64(value) }),
  ];
  const [first, firstRequest] = sending(STRONG);
  const recorded = first.fingerprintsIn([firstRequest]);
  t.same(recorded, { key: [fingerprintOf(STRONG, '')] });
  t.equal(first.fingerprintsIn([request('GET', CLUSTERS)]), undefined);
  t.equal(first.changedIn(firstRequest, recorded), undefined);
  const [second, secondRequest] = sending(`${STRONG}x`);
  t.equal(second.changedIn(secondRequest, recorded), 'key');
  t.equal(second.changedIn(secondRequest, {}), undefined);
  const differing = agreedBetween(recorded, second.fingerprintsIn([secondRequest]));
  t.same(differing, { key: [] });
  t.equal(second.changedIn(secondRequest, differing), undefined);
  t.same(agreedBetween(recorded, recorded), recorded);
});

t.test('a rule that can do nothing, or did nothing, gets a warning', async (t) => {
  const warn = (rule, mode = 'record') =>
    warningsOnRules({ scrub: [rule] }, { SHORT: '1234567', LONG: '12345678' }, mode).join();
  t.equal(warn({ env: 'UNSET' }), 'the scrub rule { env: "UNSET" } can do nothing: that variable is not set.');
  t.match(warn({ env: 'SHORT' }, 'replay'), /shorter than 8 characters/);
  for (const field of ['a.*.b', 'a..b', 'a.']) t.match(warn({ field }), /no wildcard/);
  t.same(
    [warn({ env: 'UNSET' }, 'replay'), warn({ env: 'LONG' }), warn({ field: 'a[*].b' }), warn({ pattern: /a/ })],
    ['', '', '', ''],
  );

  const scrub = [{ field: 'used' }, { field: 'idle' }, { pattern: /hush/ }, { env: 'LONG' }];
  const use = new RuleUse({ scrub });
  t.same(use.warnings(), [], 'none before a recording');
  const scrubber = newScrubber(scrub);
  stored({ used: 'a' }, scrubber);
  use.note(scrubber.usedRules);
  use.note([]);
  t.same(use.warnings(), [
    'the scrub rule { field: "idle" }, number 2 in the config, matched nothing in these recordings.',
    'a scrub rule with a pattern, number 3 in the config, matched nothing in these recordings.',
  ]);
});

t.test('a name gives a secret away with or without separators, also in indented JSON', async (t) => {
  const names = ['client-secret', 'appsecret', 'secret_key', 'secret-access-key', 'api-token', 'apitoken', 'api_key'];
  for (const name of names) t.same(stored({ [name]: STRONG }), { [name]: `${REDACTED}-${name}` });
  t.same(stored({ 'db.password': STRONG }), { 'db.password': `${REDACTED}-db_password` });
  t.notMatch(stored({ text: `\n  ${JSON.stringify({ rootPassword: STRONG })}` }).text, STRONG);
  t.notMatch(stored({ rootPassword: `with/a$-${STRONG}` }).rootPassword, STRONG, 'it only looks like a path later on');
  const inVault = { rootPassword: 'https://ours.vault.azure.net/secrets/root' };
  t.same(stored(inVault), inVault);
});

t.test('a secret that its name gave away has a fingerprint, and a credential has none', async (t) => {
  const scrubber = newScrubber();
  const sent = request('POST', CLUSTERS, { rootPassword: STRONG }, { authorization: 'Bearer Some-credential-1' });
  scrubber.learnRequest(sent);
  t.same(scrubber.sent.fingerprintsIn([sent]), { rootPassword: [fingerprintOf(STRONG, '')] });
  t.equal(scrubber.secretCount, 2);
});

t.test('one changed secret among several of one label is told', async (t) => {
  const sending = (...values) => {
    const scrubber = newScrubber();
    const sent = request(
      'POST',
      CLUSTERS,
      values.map((rootPassword) => ({ rootPassword })),
    );
    scrubber.learnRequest(sent);
    return [scrubber.sent, sent];
  };
  const [first, firstRequest] = sending(STRONG, `${STRONG}a`);
  const [second, secondRequest] = sending(STRONG, `${STRONG}b`);
  t.equal(second.changedIn(secondRequest, first.fingerprintsIn([firstRequest])), 'rootPassword');
});

t.test('in the replay of a cassette that lists secrets, marks change requests too', async (t) => {
  const scrubber = marking([['key', STRONG]], new Scrubber(compileRules([]), { recorded: { secrets: { key: [] } } }));
  t.same(stored({ a: STRONG }, scrubber), { a: `${REDACTED}-key` });
});

t.test('a marked value that is no word goes from inside a word, and from an answer that is no JSON', async (t) => {
  const scrubber = marking([['key', STRONG]]);
  t.equal(scrubber.redact(`x${STRONG}x`), `x${REDACTED}-keyx`);
  const body = scrubber.scrubBody(Buffer.from(`the key is ${STRONG}.`));
  t.equal(String(scrubber.restoreSent({ body }).body), `the key is ${STRONG}.`);
});

t.test('a value that is made from a stand-in is no secret', async (t) => {
  const url = `user=me&key=${REDACTED}-key`;
  t.equal(marking([['url', url, true]]).redact(url), url);
});

t.test('a secret with spaces in one line of many takes only that line', async (t) => {
  const scrubber = marking([['key', 'first-part second-part']]);
  t.equal(scrubber.redact('before\nFIRST-PART  SECOND-PART\nafter'), `before\n${REDACTED}-encoded\nafter`);
});

t.test('a fingerprint is told from any other text', async (t) => {
  const fingerprints = [fingerprintOf(STRONG, 'salt'), fingerprintOf('weak', 'salt')];
  t.strictSame([...fingerprints, 'abcd', 'xa1', 'a1x', STRONG].filter(isFingerprint), fingerprints);
});

t.test('each line of a secret goes from a message by itself, but for frames and ordinary words', async (t) => {
  const scrubber = marking([['key', '-----BEGIN X\n  first-line-4471\nsecond-line-9920\nend\n']]);
  t.equal(
    scrubber.redact('-----BEGIN X, 2: second-line-9920, 1:first-line-4471, the end'),
    `-----BEGIN X, 2: ${REDACTED}, 1:${REDACTED}, the end`,
  );
});
