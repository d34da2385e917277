import { X509Certificate } from 'node:crypto';
import t from 'tap';
import { Scrubber } from '../../../dist/cassette/scrub/scrubber.js';
import { compileRules } from '../../../dist/cassette/scrub/secret-rules.js';
import { base64, newScrubber, pem, REDACTED, stored } from '../../support/scrubbing.js';

const decode = (text) => Buffer.from(text, 'base64').toString();

t.test('the usual fields of credentials are secret on any host, at any depth, however short', async (t) => {
  const fields =
    'access_token accessToken refresh_token refreshToken id_token idToken client_secret clientSecret private_key privateKey password kubeconfig'.split(
      ' ',
    );
  const answerWith = (valueFor) => ({ users: [Object.fromEntries(fields.map((field) => [field, valueFor(field)]))] });
  t.strictSame(
    stored(
      answerWith(() => 'x'),
      new Scrubber(compileRules([])),
    ),
    answerWith((field) => `${REDACTED}-${field}`),
  );
});

t.test('an empty secret stays empty, and a field that only resembles one stays', async (t) => {
  const answer = { password: '', passwordPolicy: 'strict', data: 'kept', other: { data: 'kept', secret: 'kept' } };
  t.strictSame(stored(answer), answer);
  t.strictSame(stored({ payload: { data: 'x' }, secret: 'x' }), {
    payload: { data: `${REDACTED}-data` },
    secret: `${REDACTED}-secret`,
  });
});

t.test('masterAuth is replaced by values of the same form, wherever else they appear too', async (t) => {
  const clientKey = base64(pem('RSA PRIVATE KEY'));
  const masterAuth = { clientKey, clusterCaCertificate: base64(pem('CERTIFICATE')) };
  const json = stored({ copy: `key=${clientKey}`, masterAuth });
  t.equal(decode(json.masterAuth.clientKey).split('\n')[1], base64(REDACTED));
  t.match(decode(json.masterAuth.clientKey), /^-----BEGIN RSA PRIVATE KEY-----\n/);
  t.equal(json.copy, `key=${json.masterAuth.clientKey}`);
  t.equal(new X509Certificate(decode(json.masterAuth.clusterCaCertificate)).subject, 'CN=tfvcr-redacted');
  t.strictSame(stored(json), json, 'scrubbing again changes nothing');
});

t.test("a cloud's rule may bring its own stand-in", async (t) => {
  t.strictSame(stored({ systemData: { createdBy: 'me@acme.example', lastModifiedBy: 'Microsoft' } }), {
    systemData: { createdBy: 'tfvcr-caller@example.com', lastModifiedBy: 'Microsoft' },
  });
  t.equal(newScrubber().redact('?v=1&t=1&c=a&s=b&h=c'), `?v=1&t=1&c=${REDACTED}&s=${REDACTED}&h=${REDACTED}`);
});

t.test('keys and tokens are known by their form, though nothing announced them', async (t) => {
  const scrubber = newScrubber();
  const redact = (text) => scrubber.redact(text);
  for (const label of ['PRIVATE KEY', 'EC PRIVATE KEY']) {
    const standIn = `-----BEGIN ${label}-----\n${base64(REDACTED)}\n-----END ${label}-----\n`;
    t.equal(redact(`a ${pem(label)}b`), `a ${standIn}b`);
    t.equal(redact(pem(label).trim()), standIn);
  }
  const jwt = redact('jwt eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJtZSJ9.c2ln-bmF_0dXJl end');
  t.match(jwt, /^jwt eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+ end$/);
  t.strictSame(jwt.slice('jwt '.length, -' end'.length).split('.').slice(1).map(decode), [
    `{"sub":"${REDACTED}"}`,
    REDACTED,
  ]);
  t.equal(redact('Bearer a.b~c+d/e=f-0123456789, Bearer of news'), `Bearer ${REDACTED}, Bearer of news`);
  t.equal(redact('ya29.a-0123456789 ya29.b-0123456789'), `${REDACTED} ${REDACTED}`);
  for (const key of ['token', 'client-key-data', 'client-certificate-data']) {
    t.equal(redact(`  ${key}: a.b+c/d=e-0123456789\n`), `  ${key}: ${REDACTED}\n`);
  }
  t.equal(redact('token: expired'), 'token: expired');
});

t.test('the credentials in a URL are replaced, and its other parameters stay', async (t) => {
  const names =
    'X-Goog-Signature X-Goog-Credential X-Amz-Security-Token Signature sig GoogleAccessId access_token client_secret api_key apikey'.split(
      ' ',
    );
  const scrubber = newScrubber();
  const urlWith = (value) => `https://x/?${names.map((name) => `${name}=${value}&a=1`).join('&')}&design=kept`;
  t.equal(scrubber.redact(urlWith('me%40x-1')), urlWith(REDACTED));
  t.equal(
    scrubber.redact('?a=1\\u0026sig=a-1\\u0026b=2 ?sig=a-1 and'),
    `?a=1\\u0026sig=${REDACTED}\\u0026b=2 ?sig=${REDACTED} and`,
  );
});

t.test("a user's rule has its replacement, or a stand-in that names the rule", async (t) => {
  const scrubber = newScrubber([
    { field: 'labels.owner' },
    { env: 'NOT_FOR_THESE_RULES' },
    { pattern: /corp-\d/iy },
    { pattern: /team-\d/g, replacement: 'team-0' },
    { field: 'password', replacement: 'hunter2' },
  ]);
  const answer = { labels: { owner: 'me' }, owner: 'kept', a: 'corp-1, CORP-2', b: 'in team-4', password: 'x' };
  t.strictSame(stored(answer, scrubber), {
    labels: { owner: `${REDACTED}-owner` },
    owner: 'kept',
    a: `${REDACTED}-3, ${REDACTED}-3`,
    b: 'in team-0',
    password: 'hunter2',
  });
});

t.test('a private key is known with headers before it', async (t) => {
  const key = pem('RSA PRIVATE KEY').replace('\n', '\nProc-Type: 4,ENCRYPTED\n\n');
  t.notMatch(newScrubber().redact(key), base64('a RSA PRIVATE KEY'));
});

t.test("a cloud's field may stand under any key", async (t) => {
  const scrubber = new Scrubber(compileRules([{ fields: [{ path: 'data.*' }], patterns: [], identifiers: [] }]));
  const { data, other } = stored({ data: { any: 'x' }, other: { any: 'x' } }, scrubber);
  t.match(data.any, REDACTED);
  t.equal(other.any, 'x');
});
