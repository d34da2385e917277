import { gzipSync } from 'node:zlib';
import t from 'tap';
import { besideValues, decodingsOf, valuesAmong } from '../../../dist/cassette/scrub/decodings.js';
import { base64 } from '../../support/scrubbing.js';

const holds = (data, value) => valuesAmong(decodingsOf(data), [value, 'absent-value']).join() === value;

t.test('each way to write a value is undone', async (t) => {
  const long = `${'x'.repeat(50)}split-over-lines${'y'.repeat(50)}`;
  for (const [written, value] of [
    ['a\\u0026b\\u00E9c-long', 'a&béc-long'],
    ['smile-\\ud83d\\ude00-here', 'smile-😀-here'],
    ['caf\\xc3\\xa9-\\"quoted\\"', 'café-"quoted"'],
    ['a\\bb\\fc\\nd\\re\\tf', 'a\bb\fc\nd\re\tf'],
    ['a%2fb%2Fc+d-long', 'a/b/c d-long'],
    ['&lt;a&gt; &amp; &quot;b&apos; &#233;&#xE9;&nope;', '<a> & "b\' éé&nope;'],
    ['UPPER-CASE-VALUE', 'upper-case-value'],
    ['folded\n  over lines', 'folded over lines'],
    [Buffer.from('in-utf16-é', 'utf16le'), 'in-utf16-é'],
    [Buffer.from('in-big-endian!', 'utf16le').swap16(), 'in-big-endian'],
    [`a${Buffer.from('hex-after-a-digit').toString('hex')}`, 'hex-after-a-digit'],
    ...['', 'a', 'ab', 'abc'].map((before) => [before + base64('after-other-text'), 'after-other-text']),
    [base64(long).replace(/.{76}/, '$&\r\n'), 'split-over-lines'],
    [base64('é-é-é-é-é'), 'é-é-é-é-é'],
    [Buffer.from('\xff\xfein-binary-data', 'latin1').toString('base64'), 'in-binary-data'],
    [Buffer.concat([Buffer.from('header'), gzipSync('zipped-value')]), 'zipped-value'],
    [gzipSync('zipped-and-cut').subarray(0, -8), 'zipped-and-cut'],
    [base64(base64(base64(base64(base64('five-layers'))))), 'five-layers'],
  ]) {
    t.ok(holds(written, value), value);
  }
});

t.test('nothing is found that is not there', async (t) => {
  t.notOk(holds(`${base64('first-half-')} ${base64('second-half')}`, 'first-half-second-half'));
  t.notOk(holds(Buffer.from('\x1f\x8b\x08 is no gzip', 'latin1'), 'some-value'));
  t.notOk(holds('anything', '+ + + + +'));
  t.same([...decodingsOf('plain')], ['plain']);
});

t.test('escapes of white space and plus signs come back as they were', async (t) => {
  t.ok([...decodingsOf('a\\nb\\rc\\td\\fe')].includes('a\nb\rc\td\fe'));
  t.ok([...decodingsOf('a+b%2Bc')].includes('a b+c'));
});

t.test('the longer of two secrets is taken out first', async (t) => {
  t.equal(besideValues('x=secret-and-more;', ['secret', 'secret-and-more']), 'x=;');
  t.equal(besideValues('x=public;', ['secret']), undefined);
});
