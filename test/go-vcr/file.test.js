import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { readCassette } from '../../dist/go-vcr/file.js';
import { openCassettes } from '../../dist/go-vcr/find.js';
import { makeFolder } from '../support/cli.js';
import { API, goVcrText } from '../support/go-vcr.js';

const TRAFFIC = [
  ['POST', `${API}/pools`, { name: 'a' }, 200, { id: 'p1' }],
  ['GET', `${API}/pools/p1`, undefined, 404, 'gone'],
];
const WHOLE = goVcrText(TRAFFIC);

const fileWith = (t, text) => join(makeFolder(t, { 'my test.yaml': text }), 'my test.yaml');
const usageError = (message) => ({ name: 'UsageError', message });

t.test('both versions give the same exchanges, also with a BOM and CRLF', async (t) => {
  const exchanges = readCassette(fileWith(t, WHOLE));
  t.same(exchanges[0], {
    request: { method: 'POST', url: `${API}/pools`, headers: {}, body: Buffer.from('{"name":"a"}') },
    response: { status: 200, headers: { 'content-type': 'application/json' }, body: Buffer.from('{"id":"p1"}') },
  });
  const first = goVcrText(TRAFFIC, 1);
  t.same(readCassette(fileWith(t, first)), exchanges);
  t.same(readCassette(fileWith(t, first.replace(/^ +duration:.*\n/gm, ''))), exchanges);
  t.same(readCassette(fileWith(t, `\uFEFF${WHOLE.replaceAll('\n', '\r\n')}`)), exchanges);
});

t.test('the cassette of a test that sent nothing is whole', async (t) => {
  t.same(readCassette(fileWith(t, goVcrText([]))), []);
});

t.test('a gzipped binary body is unpacked, and a damaged one is refused', async (t) => {
  const withBody = (bytes) =>
    goVcrText([TRAFFIC[1]])
      .replace('body: gone', `body: !!binary ${bytes.toString('base64')}`)
      .replace(/Content-Length:(\s+- )"4"/, 'Content-Encoding:$1gzip');
  const [{ response }] = readCassette(fileWith(t, withBody(gzipSync('hello'))));
  t.same(response, { status: 404, headers: { 'content-type': 'application/json' }, body: Buffer.from('hello') });
  t.throws(() => readCassette(fileWith(t, withBody(Buffer.from('hello')))), usageError(/:12: .* decompressed/));
});

t.test('a cut is noticed at every byte, but for those between two interactions', async (t) => {
  for (const version of [1, 2]) {
    const text = goVcrText(TRAFFIC, version);
    const file = fileWith(t, text);
    const unnoticed = [];
    // A cut in the first interaction of version 1 can look like a file from before durations.
    const shortest = version === 1 ? text.indexOf('duration') : 0;
    for (let length = text.length - 1; length > shortest; length--) {
      truncateSync(file, length);
      try {
        readCassette(file);
        unnoticed.push(text.slice(0, length).trimEnd().split('\n').at(-1).trim());
      } catch (error) {
        if (!/my test\.yaml:\d+: /.test(error.message)) throw error;
      }
    }
    t.same([...new Set(unnoticed)], [version === 1 ? 'duration: ""' : 'duration: 20.5ms']);
  }
});

t.test('a refusal names the line and the problem', async (t) => {
  const refuses = (text, message) => t.throws(() => readCassette(fileWith(t, text)), usageError(message));
  const firstLines = (count) => `${WHOLE.split('\n').slice(0, count).join('\n')}\n`;
  refuses('', /yaml:1: the file is empty/);
  refuses('{"log": {"version": "1.2"}}', /yaml:1: this is not a go-vcr cassette/);
  refuses('version: 2\njobs: {}\n', /yaml:2: .*not a go-vcr cassette \(interactions is missing/);
  refuses(Buffer.from([0x1f, 0x8b, 0, 0xff]), /yaml:1: .*not a go-vcr cassette/);
  refuses('version: *other\n', /yaml:1: .*not a go-vcr cassette/);
  refuses(WHOLE.replace('version: 2', 'version: 3'), /yaml:2: .*versions 1 and 2 .* not 3/);
  refuses(firstLines(10), /yaml:10: the file is cut off.*interactions.0.response is missing/);
  refuses(firstLines(19), /yaml:19: the file is cut off \(its last response has no duration/);
  refuses(WHOLE.replace('code: 200', 'code: ok'), /yaml:19: .*interactions.0.response.code/);
});

t.test('a file over the limit is not read', async (t) => {
  const file = fileWith(t, WHOLE);
  truncateSync(file, 64 * 2 ** 20 + 1);
  t.throws(() => readCassette(file), usageError(/larger than 64 MiB/));
});

t.test('a folder has each cassette under the name of its test', async (t) => {
  const finderFor = (names) => {
    const cassetteOf = openCassettes(makeFolder(t, Object.fromEntries(names.map((name) => [name, WHOLE]))));
    return (name) => cassetteOf({ service: 'any', name }).file;
  };
  const google = finderFor(['TestAccPool_basic.yaml', 'TestAccPool_Basic.yaml', 'TestAccPool_all_big.yaml']);
  t.match(google('TestAccPool_basic'), /TestAccPool_basic.yaml$/);
  t.match(google('TestAccPool_all/big'), /TestAccPool_all_big.yaml$/);
  t.throws(() => google('Pool_basic'), usageError(/both .* are named after Pool_basic/));
  t.throws(() => google('Other'), usageError(/no go-vcr cassette that is named after Other/));
  const kebab = finderFor(['lb-with-ipv6.cassette.yaml', 'lb-with-ipv6.yaml']);
  t.match(kebab('TestAccLB_WithIPv6'), /lb-with-ipv6.cassette.yaml$/);
});

t.test('a path without whole cassettes is refused when it is opened', async (t) => {
  const folder = makeFolder(t, { 'cut/a.yaml': WHOLE, 'cut/b.yaml': WHOLE.slice(0, -40), 'none/a.txt': '1' });
  t.throws(() => openCassettes(join(folder, 'cut')), usageError(/b\.yaml:\d+: the file is cut off/));
  t.throws(() => openCassettes(join(folder, 'none')), usageError(/holds no go-vcr cassette/));
  t.throws(() => openCassettes(join(folder, 'absent')), usageError(/there is no go-vcr cassette or folder/));
});
