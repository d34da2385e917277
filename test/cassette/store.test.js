import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { formatCassette, parseCassette } from '../../dist/cassette/har.js';
import { folderStore, MAX_CASSETTE_BYTES } from '../../dist/cassette/store.js';
import { loadCassette, wouldReplaceCloud } from '../../dist/session/cassette-file.js';
import { makeFolder, PLAIN_NODE, ROOT } from '../support/cli.js';
import { CLUSTERS, entry, FACTS, request } from '../support/traffic.js';

const BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const entries = [
  entry(1, request('POST', `${CLUSTERS}?a=1&a=2&b=x+y%2B`, { name: 'é' }), { name: 'op' }),
  entry(1, request('PUT', `${CLUSTERS}/blob`, BYTES), BYTES),
  entry(1, request('PUT', `${CLUSTERS}/blob`, BYTES), undefined, 204),
  entry('destroy', request('GET', `${CLUSTERS}/c`), { error: {} }, 403),
];
const A = { service: '', name: 'a' };
const storeIn = (folder) => folderStore(folder, folder);
const text = await formatCassette({ facts: FACTS, entries });

t.test('a cassette is HAR 1.2 with readable JSON, and comes back whole', async (t) => {
  t.match(JSON.parse(text).log, { version: '1.2', entries: [{ request: { postData: { text: '{"name":"é"}' } } }] });
  t.same(parseCassette(text), { facts: FACTS, entries });
  t.same(parseCassette(await formatCassette({ facts: FACTS, entries: [] })).entries, []);
});

t.test('a long body is spread over short lines, and every byte comes back', async (t) => {
  const value = { list: Array.from({ length: 40 }, (_, index) => ({ name: `item-${index}`, value: 'a' })) };
  const bodies = [
    JSON.stringify(value),
    `${JSON.stringify(value, null, 2)}\n`,
    JSON.stringify(value).replace('"a"', '9007199254740993').replace('item', '\\u0069tem'),
    JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n'),
    '<list>'.concat('<item>a</item>'.repeat(40), '</list>'),
    'field=value&'.repeat(40),
  ];
  const long = bodies.map((body) => entry(1, request('PUT', CLUSTERS, Buffer.from(body)), Buffer.from(body)));
  const formatted = await formatCassette({ facts: FACTS, entries: long });
  t.same(parseCassette(formatted).entries, long);
  t.same(
    formatted.split('\n').filter((line) => line.length > 120),
    [],
  );
  t.same(JSON.parse(formatted).log.entries[0].response.content._json, value);
  const deep = [entry(1, request('GET', CLUSTERS), Buffer.from(`${'['.repeat(5000)}${']'.repeat(5000)}`))];
  t.same(parseCassette(await formatCassette({ facts: FACTS, entries: deep })).entries, deep);
});

t.test('a cassette of format 1 opens whole', async (t) => {
  const { facts, entries } = await loadCassette(storeIn(join(ROOT, 'test')), { service: 'cassette', name: 'format-1' });
  t.match(facts, { source: 'emulator', providers: { google: '7.33.0' }, seed: /^\w{8}$/ });
  t.same(
    entries.flatMap(({ request, phase }) => (request.method === 'GET' ? [] : `${phase} ${request.method}`)),
    ['1 POST', '1 POST', 'destroy DELETE', 'destroy DELETE'],
  );
});

t.test('each way of being unusable has its own message', async (t) => {
  const folder = makeFolder(t);
  const [store, file] = [storeIn(folder), join(folder, 'a.har')];
  await t.rejects(loadCassette(store, A), /there is no cassette at a.har/);
  const cases = [
    ['', /a.har is empty/],
    [text.slice(0, 900), /cut off/],
    [text.replace('"format": 2', '"format": 3'), /format version 3, which is newer .* upgrade tfvcr/],
    ['{"log":{"entries":[]}}', /not recorded by tfvcr/],
    [text.replace('"status": 403', '"status": "x"'), /damaged at log.entries.3.response.status/],
    [text.replace('\n', '\n<<<<<<< HEAD\n'), /merge conflict at line 2/],
    ['version https://git-lfs.github.com/spec/v1\n', /Git LFS pointer/],
  ];
  for (const [content, message] of cases) {
    writeFileSync(file, content);
    await t.rejects(loadCassette(store, A), message);
  }
  truncateSync(file, MAX_CASSETTE_BYTES + 1);
  await t.rejects(loadCassette(store, A), /larger than the limit of 100 MiB/);
  writeFileSync(file, `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  t.same((await loadCassette(store, A)).entries, entries, 'a BOM and CRLF do no harm');
});

t.test('writers at the same time leave one whole file', async (t) => {
  const folder = makeFolder(t);
  const contents = [...'abcdef'].map((letter) => letter.repeat(2 ** 20));
  await Promise.all(contents.map((content) => storeIn(folder).onSaveRecording('a', content)));
  t.ok(contents.includes(JSON.parse(readFileSync(join(folder, 'a.har'), 'utf8'))));
  t.same(readdirSync(folder), ['a.har']);
});

t.test('a write that runs out of room, or is too large, leaves the old file', async (t) => {
  const folder = makeFolder(t, { 'a.har': 'old' });
  const script = `import { saveCassette } from ${JSON.stringify(join(ROOT, 'dist/session/cassette-file.js'))};
    import { folderStore } from ${JSON.stringify(join(ROOT, 'dist/cassette/store.js'))};
    await saveCassette(folderStore('.', '.'), ${JSON.stringify(A)}, { facts: { seed: 'x'.repeat(100000) }, entries: [] }).catch(({ message }) => console.log(message));`;
  const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', 'env', ...PLAIN_NODE, '--input-type=module', '-e', script];
  t.match((await execa('sh', limited, { cwd: folder })).stdout, /could not be saved, so it stays as it was: EFBIG/);
  await t.rejects(storeIn(folder).onSaveRecording('a', 'x'.repeat(MAX_CASSETTE_BYTES + 1)), /larger than the limit/);
  t.same([readdirSync(folder), readFileSync(join(folder, 'a.har'), 'utf8')], [['a.har'], 'old']);
});

t.test('what may be from the cloud is protected from a stand-in, even where it cannot be read', async (t) => {
  const folder = makeFolder(t);
  const store = storeIn(folder);
  t.same([await store.claimsOf(A), await wouldReplaceCloud(store, A, 'emulator')], [undefined, false]);
  const ofCloud = await formatCassette({ facts: { ...FACTS, source: 'cloud' }, entries });
  const ofEmulator = await formatCassette({ facts: { ...FACTS, source: 'emulator' }, entries });
  for (const [content, source, isProtected] of [
    [ofCloud, 'cloud', true],
    [ofCloud.slice(0, 900), 'cloud', true],
    [`<<<<<<< HEAD\n${ofEmulator}=======\n${ofCloud}`, 'emulator', true],
    ['version https://git-lfs.github.com/spec/v1\n', undefined, true],
    [ofEmulator, 'emulator', false],
    [ofEmulator.slice(0, 900), 'emulator', false],
    ['', undefined, false],
  ]) {
    writeFileSync(join(folder, 'a.har'), content);
    t.equal((await store.claimsOf(A))?.source, source);
    t.equal(await wouldReplaceCloud(store, A, 'custom'), isProtected);
    t.notOk(await wouldReplaceCloud(store, A, 'cloud'));
  }
});
