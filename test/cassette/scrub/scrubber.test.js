import { X509Certificate } from 'node:crypto';
import t from 'tap';
import { createScrubber } from '../../../dist/session/session.js';
import { seededRandom } from '../../support/random.js';
import { CLUSTERS, entry, request } from '../../support/traffic.js';

const base64 = (text) => Buffer.from(text).toString('base64');
const pem = (label) => `-----BEGIN ${label}-----\n${base64(`the contents of a ${label}`)}\n-----END ${label}-----\n`;

function scrubbed(answer, scrubber = createScrubber({}, {}), headers = {}) {
  const exchange = entry(1, request('GET', CLUSTERS), answer);
  Object.assign(exchange.response.headers, headers);
  scrubber.learnExchange(exchange);
  const response = scrubber.scrubResponse(exchange.response);
  return { ...response, json: JSON.parse(response.body) };
}

t.test('masterAuth is replaced by values of the same form, wherever else they appear too', async (t) => {
  const clientKey = base64(pem('RSA PRIVATE KEY'));
  const masterAuth = { clientKey, clusterCaCertificate: base64(pem('CERTIFICATE')) };
  const { json } = scrubbed({ copy: `key=${clientKey}`, masterAuth, name: 'c' });
  t.match(Buffer.from(json.masterAuth.clientKey, 'base64').toString(), /^-----BEGIN RSA PRIVATE KEY-----\n/);
  t.not(json.masterAuth.clientKey, clientKey);
  t.equal(json.copy, `key=${json.masterAuth.clientKey}`);
  t.equal(
    new X509Certificate(Buffer.from(json.masterAuth.clusterCaCertificate, 'base64')).subject,
    'CN=tfvcr-redacted',
  );
  t.same(scrubbed(json).json, json, 'scrubbing again changes nothing');
});

t.test('cookies, signed URLs, kubeconfigs and tokens that were never announced', async (t) => {
  const { body, headers } = scrubbed(
    {
      link: 'https://storage.googleapis.com/b/o?X-Goog-Credential=me%40x.com&X-Goog-Signature=SECRET1abc&a=1',
      file: base64('users:\n- user:\n    token: SECRET2-0123456789abcdef\n'),
      note: 'saw ya29.SECRET3-0123456789 and SECRET4-cookie',
      password: 'SECRET5',
    },
    undefined,
    { 'set-cookie': 'sid=SECRET4-cookie; Path=/', 'retry-after': '30', etag: 'e' },
  );
  t.notMatch(`${body} ${Buffer.from(JSON.parse(body).file, 'base64')}`, /SECRET|me%40x/);
  t.match(JSON.parse(body).link, /&a=1$/);
  t.same(Object.keys(headers), ['content-type', 'etag']);
});

t.test('the project and its number become placeholders, but a longer name in the test stays', async (t) => {
  const scrubber = createScrubber({}, {});
  scrubber.keepIdsIn('project = "acme-ci-shared"');
  scrubber.addIdentifier('acme-ci', 'tfvcr-project');
  const answer = {
    projectNumber: '482910375561',
    names: [
      'projects%2Facme-ci',
      'acme-ci.svc.id.goog',
      'acme-ci-shared',
      'service-482910375561@x',
      base64('in acme-ci now'),
    ],
    byProject: { 'acme-ci': 482910375561 },
  };
  t.same(scrubbed(answer, scrubber).json, {
    projectNumber: '100000000001',
    names: [
      'projects%2Ftfvcr-project',
      'tfvcr-project.svc.id.goog',
      'acme-ci-shared',
      'service-100000000001@x',
      base64('in tfvcr-project now'),
    ],
    byProject: { 'tfvcr-project': 100000000001 },
  });
  t.equal(scrubber.redact('acme-ci'), 'acme-ci', 'messages keep the project');
});

t.test('a short project id is replaced only as a whole word', async (t) => {
  const scrubber = createScrubber({}, {});
  scrubber.addIdentifier('proj', 'P');
  const answer = { projectId: 'proj', links: 'projects/proj/x projects%2Fproj%2Fx proj-bucket myproj' };
  t.same(scrubbed(answer, scrubber).json, { projectId: 'P', links: 'projects/P/x projects%2FP%2Fx P-bucket myproj' });
});

t.test("a user's rules apply, and replay gives a config's own value back", async (t) => {
  const scrub = [{ field: 'labels.owner' }, { pattern: /corp-\d+/, replacement: 'corp-0' }, { env: 'LICENCE' }];
  const scrubber = createScrubber({ scrub }, { LICENCE: 'licence-key-123' });
  const given = { labels: { owner: 'someone' }, owner: 'kept', a: 'in corp-42', b: 'licence-key-123' };
  const stored = scrubbed(given, scrubber);
  t.same(stored.json, {
    labels: { owner: 'tfvcr-redacted-owner' },
    owner: 'kept',
    a: 'in corp-0',
    b: 'tfvcr-redacted-LICENCE',
  });
  scrubber.rememberSent(request('POST', CLUSTERS, given));
  t.same(JSON.parse(scrubber.restoreSent(stored).body), given);
});

t.test('what holds no secret keeps every byte', async (t) => {
  const scrubber = createScrubber({}, {});
  scrubber.addSecret({ value: 'some-secret-value' });
  const json = Buffer.from('{\n  "a": 1.0, "b": 12345678901234567890, "c": "\\u003c\\"{" }');
  for (const body of [json, Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), Buffer.alloc(2 ** 22, 'A')]) {
    t.ok(scrubber.scrubBody(body).equals(body));
  }
});

t.test('property: a known secret is removed in every encoding and position', async (t) => {
  const random = seededRandom(7);
  const text = (alphabet, length) => Array.from({ length }, () => random.pick([...alphabet])).join('');
  const url64 = (value) => Buffer.from(value).toString('base64url');
  const encodings = {
    plain: [(value) => value, (value) => value],
    url: [encodeURIComponent, decodeURIComponent],
    base64: [base64, (value) => Buffer.from(value, 'base64').toString()],
    base64url: [url64, (value) => Buffer.from(value, 'base64url').toString()],
    wrapped: [(value) => base64(value).replace(/.{64}/g, '$&\n'), (value) => Buffer.from(value, 'base64').toString()],
    urlOfBase64: [
      (value) => encodeURIComponent(base64(value)),
      (value) => Buffer.from(decodeURIComponent(value), 'base64').toString(),
    ],
    twice: [
      (value) => base64(base64(value)),
      (value) => Buffer.from(Buffer.from(value, 'base64').toString(), 'base64').toString(),
    ],
  };
  const kept = [];
  for (let round = 0; round < 100; round++) {
    const secret = text('abcXYZ019+/=-_.~ "é', 12 + random.below(60));
    const [before, after] = [text('pq:', random.below(7)), text('rs;', random.below(7))];
    const scrubber = createScrubber({}, {});
    scrubber.addSecret({ value: secret, replacement: 'GONE' });
    for (const [name, [encode, decode]] of Object.entries(encodings)) {
      const encoded = encode(before + secret + after);
      const stored = JSON.parse(scrubber.scrubBody(Buffer.from(JSON.stringify({ encoded })))).encoded;
      const isGone = [stored, scrubber.redact(encoded)].every((it) => decode(it) === `${before}GONE${after}`);
      if (!isGone || !scrubber.holdsKnownSecret(encoded) || scrubber.holdsKnownSecret(stored))
        kept.push({ name, secret });
    }
  }
  t.same(kept, []);
});
