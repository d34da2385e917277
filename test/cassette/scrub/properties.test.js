import { deepStrictEqual, equal, ok } from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import t from 'tap';
import { holds } from '../../support/property.js';
import { base64, newScrubber, stored } from '../../support/scrubbing.js';

const textOf = (alphabet, lengths) => fc.string({ unit: fc.constantFrom(...alphabet), size: 'max', ...lengths });
const secret = textOf('abcXYZ019+/=-_.~*&< "é', { minLength: 12, maxLength: 70 });

const fromBase64 = (text) => Buffer.from(text, 'base64').toString();
const same = (text) => text;
const ENCODINGS = {
  plain: [same, same],
  json: [JSON.stringify, JSON.parse],
  url: [encodeURIComponent, decodeURIComponent],
  base64: [base64, fromBase64],
  base64url: [(text) => Buffer.from(text).toString('base64url'), fromBase64],
  wrapped: [(text) => base64(text).replace(/.{64}/g, '$&\n'), fromBase64],
  urlOfBase64: [(text) => encodeURIComponent(base64(text)), (text) => fromBase64(decodeURIComponent(text))],
  base64OfJson: [(text) => base64(JSON.stringify(text)), (text) => JSON.parse(fromBase64(text))],
  twice: [(text) => base64(base64(text)), (text) => fromBase64(fromBase64(text))],
};

t.test('a known secret is removed in every encoding and position, and the text around it stays', async (t) => {
  const around = [textOf('pq:', { maxLength: 6 }), textOf('rs;', { maxLength: 6 })];
  const property = fc.property(secret, ...around, (value, before, after) => {
    const scrubber = newScrubber();
    scrubber.addSecret({ value, replacement: 'GONE' });
    for (const [name, [encode, decode]] of Object.entries(ENCODINGS)) {
      const encoded = encode(before + value + after);
      const inCassette = stored({ encoded }, scrubber).encoded;
      equal(decode(inCassette), `${before}GONE${after}`, `${name}, in a cassette`);
      equal(decode(scrubber.redact(encoded)), `${before}GONE${after}`, `${name}, in a message`);
      ok(scrubber.holdsKnownSecret(encoded) && !scrubber.holdsKnownSecret(inCassette), `${name}, by the last guard`);
    }
  });
  holds(t, property, 50);
});

const HIDING = {
  gzip: (text) => gzipSync(text).toString('base64'),
  hex: (text) => Buffer.from(text).toString('hex'),
  utf16: (text) => Buffer.from(text, 'utf16le').toString('base64'),
  url: encodeURIComponent,
  json: JSON.stringify,
  base64,
};

t.test('under any three encodings a secret is taken out, and the last guard would have found it', async (t) => {
  const layers = fc.array(fc.constantFrom(...Object.keys(HIDING)), { minLength: 1, maxLength: 3 });
  const property = fc.property(secret, layers, (value, names) => {
    fc.pre(value.replace(/[ +]/g, '').length >= 8);
    const scrubber = newScrubber();
    scrubber.addSecret({ value });
    const encoded = names.reduce((text, name) => HIDING[name](text), `key=${value};`);
    const inCassette = stored({ encoded }, scrubber).encoded;
    ok(scrubber.holdsKnownSecret(encoded), 'the guard finds it');
    ok(inCassette !== encoded && !scrubber.holdsKnownSecret(inCassette), 'in a cassette');
    ok(!scrubber.holdsKnownSecret(scrubber.redact(`got ${encoded} here`)), 'in a message');
  });
  holds(t, property, 200);
});

t.test('a secret field leaves no copy, and scrubbing the result again changes nothing', async (t) => {
  const property = fc.property(secret, (password) => {
    const once = stored({ copies: [`<${password}>`], user: { password } });
    deepStrictEqual(once.copies, [`<${once.user.password}>`]);
    ok(once.user.password !== password);
    deepStrictEqual(stored(once), once);
  });
  holds(t, property, 50);
});

t.test('a body without secrets keeps every byte', async (t) => {
  const scrubber = newScrubber();
  scrubber.addSecret({ value: 'some-secret-value' });
  const isKept = (data) => scrubber.scrubBody(Buffer.from(data)).equals(Buffer.from(data));
  holds(t, fc.property(fc.oneof(fc.uint8Array({ size: 'medium' }), fc.json(), fc.base64String()), isKept));
  t.ok(isKept('A'.repeat(2 ** 22)), 'also 4 MiB that look like base64');
});
