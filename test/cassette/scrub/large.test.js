import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { decodingsOf, valuesAmong } from '../../../dist/cassette/scrub/decodings.js';
import { newScrubber } from '../../support/scrubbing.js';

t.test('a value is found anywhere in large data, text or binary', async (t) => {
  const secret = 'pässw0rd "of" mine';
  const noise = createHash('shake256', { outputLength: 600_000 }).update('seed').digest();
  const inNoise = Buffer.concat([noise, Buffer.from(` ${JSON.stringify(secret)} `), noise]);
  const atEndOfGzip = gzipSync(`${noise.toString('hex')}${noise.reverse().toString('hex')} ${secret}`);
  const cases = {
    'across the end of a window': `${'. '.repeat(2 ** 18 - 4)}${encodeURIComponent(secret)}${' .'.repeat(2 ** 19)}`,
    'in binary data': inNoise,
    'in its base64': inNoise.toString('base64'),
    'at the end of gzip': atEndOfGzip,
    'in gzip in wrapped base64 in JSON': JSON.stringify(atEndOfGzip.toString('base64').replace(/.{76}/g, '$&\n')),
  };
  for (const [name, data] of Object.entries(cases)) t.same(valuesAmong(decodingsOf(data), [secret]), [secret], name);
});

t.test('one word of many megabytes does not overflow the stack', async (t) => {
  t.same(valuesAmong(decodingsOf('x'.repeat(9_000_000)), ['absent-value']), []);
});

t.test('a large body is scrubbed again once a further secret is known', async (t) => {
  const scrubber = newScrubber();
  const body = Buffer.from(`${'. '.repeat(2 ** 19)}a-late-secret`);
  t.ok(scrubber.scrubBody(body).includes('a-late-secret'));
  scrubber.addSecret({ value: 'a-late-secret' });
  t.notOk(scrubber.scrubBody(body).includes('a-late-secret'));
});
