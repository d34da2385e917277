import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { promoteCassette } from '../../../dist/cassette/bucket/promote.js';
import { toleratingReadOnly } from '../../../dist/cassette/bucket/read-only.js';
import { BucketStore } from '../../../dist/cassette/bucket/store.js';
import { formatCassette } from '../../../dist/cassette/har.js';
import { loadCassette, saveCassette, wouldReplaceCloud } from '../../../dist/session/cassette-file.js';
import { makeFolder } from '../../support/cli.js';
import { BUCKET, freePort, installStorageEmulator, startStorageEmulator } from '../../support/storage-emulator.js';
import { readOnly, refusal, startStorageProxy } from '../../support/storage-proxy.js';
import { CLUSTERS, entry, FACTS, request } from '../../support/traffic.js';

// `npm test` asks for no more than Node. In .ci/run, test/cli/bucket.test.js fails without the emulator.
const skip = await installStorageEmulator().then(
  () => false,
  () => 'gcp-storage-emulator could not be installed: it takes python3 and pip',
);
const emulator = skip ? undefined : await startStorageEmulator(t);

const A = { service: 'container', name: 'A' };
const B = { service: 'container', name: 'B é#?' };
const cassette = (seed, source = 'emulator') => ({
  facts: { ...FACTS, seed, source },
  entries: [entry(1, request('POST', CLUSTERS, { name: 'é' }), { name: 'op' })],
});
const seedIn = async (store, test = A) => (await loadCassette(store, test)).facts.seed;

let testCount = 0;
t.jobs = 20;

/** Each test has a prefix, a proxy and a cache of its own. Each store that it opens stands for one run of tfvcr. */
function bucketTest(name, body) {
  const path = `test ${++testCount}`;
  t.test(name, { skip }, async (t) => {
    const proxy = await startStorageProxy(t, emulator);
    const cacheFolder = makeFolder(t);
    const open = (pullRequest, { bucket = BUCKET, endpoint = proxy.url, identity = { kind: 'anonymous' } } = {}) =>
      new BucketStore({
        address: { bucket, path },
        pullRequest,
        cacheFolder,
        connection: () => ({ endpoint, identity }),
      });
    const promote = (pullRequest, overrides = {}) => promoteCassette('container/A', open(pullRequest), overrides);
    await body(t, { path, proxy, cacheFolder, open, promote });
  });
}

bucketTest("a pull request's cassettes lie over main's, and no one else sees them", async (t, { path, open }) => {
  await saveCassette(open(), A, cassette('main-a'));
  await saveCassette(open(), B, cassette('main-b'));
  await saveCassette(open(1), A, cassette('own-a'));
  const own = open(1);
  t.same(await loadCassette(own, A), cassette('own-a'));
  t.equal(await seedIn(own, B), 'main-b');
  t.equal(own.pathOf(A), `gs://${BUCKET}/${path}/pulls/1/container/A.har`);
  t.equal(own.pathOf(B), `gs://${BUCKET}/${path}/container/B é#?.har`);
  t.same([await seedIn(open()), await seedIn(open(12))], ['main-a', 'main-a']);
  t.same(await open().main.ids(), ['container/A', 'container/B é#?']);
  await t.rejects(seedIn(own, { ...A, name: 'C' }), /there is no cassette at gs:/);
});

bucketTest('only what is asked for is downloaded, and only once', async (t, { path, proxy, open }) => {
  for (const name of ['A', 'B'])
    await emulator.write(`${path}/container/${name}.har`, await formatCassette(cassette(name)));
  await saveCassette(open(), { ...A, name: 'C' }, cassette('C', 'cloud'));
  t.same(await open().claimsOf(A), { source: 'emulator', isCompiled: false }, 'an object without labels is read');
  await open().fetch(['container/A']);
  t.equal(await seedIn(open()), 'A');
  t.same(proxy.namesOf('download'), [`${path}/container/A.har`]);
  t.same(new Set(proxy.namesOf('list')), new Set([`${path}/container/`]));
});

bucketTest('a stale or damaged cache is never used', async (t, { path, proxy, cacheFolder, open }) => {
  await saveCassette(open(), A, cassette('old', 'cloud'));
  const spoil = () => writeFileSync(join(cacheFolder, readdirSync(cacheFolder)[0]), '{}');
  spoil();
  t.match(await open().claimsOf(A), { source: 'cloud' });
  t.same(proxy.namesOf('download'), [], 'the source is in the listing');
  t.equal(await seedIn(open()), 'old');
  await emulator.write(`${path}/container/A.har`, await formatCassette(cassette('new', 'cloud')));
  t.equal(await seedIn(open()), 'new', 'though the size is the same');
  await open().onDeleteRecording('container/A');
  await t.rejects(seedIn(open()), /there is no cassette/);
});

bucketTest('a cassette that is replaced after the listing is fetched anew', async (t, { path, open }) => {
  await emulator.write(`${path}/container/A.har`, await formatCassette(cassette('old')));
  const store = open();
  await store.sizeOf(A);
  await emulator.write(`${path}/container/A.har`, await formatCassette(cassette('new')));
  t.equal(await seedIn(store), 'new');
});

bucketTest('an object that was compressed and uploaded in parts is read', async (t, { path, proxy, open }) => {
  await emulator.write(`${path}/container/A.har`, gzipSync(await formatCassette(cassette('zipped'))));
  proxy.meddle = async (call, send) => {
    const answer = await send();
    if (call.kind !== 'list') return answer;
    const items = JSON.parse(answer.body).items.map((it) => ({ ...it, md5Hash: undefined, contentEncoding: 'gzip' }));
    return { ...answer, body: Buffer.from(JSON.stringify({ kind: 'storage#objects', items })) };
  };
  t.equal(await seedIn(open()), 'zipped');
});

const TROUBLES = {
  forbidden: [() => refusal(403, 'no access'), /HTTP 403: no access\nThat takes roles\/storage.objectViewer/],
  damaged: [async (send) => ({ status: 200, body: (await send()).body.reverse() }), /its checksum is wrong/],
};
for (const [name, [answer, message]] of Object.entries(TROUBLES)) {
  bucketTest(`a download that is ${name} is not a missing cassette`, async (t, { path, proxy, cacheFolder, open }) => {
    await emulator.write(`${path}/container/A.har`, await formatCassette(cassette('a', 'cloud')));
    proxy.meddle = (call, send) => (call.kind === 'download' ? answer(send) : send());
    await t.rejects(open().fetch(['container/A']), { name: 'UsageError', message });
    await t.rejects(loadCassette(open(), A), { name: 'UsageError', message });
    await t.rejects(wouldReplaceCloud(open(), A, 'emulator'), { name: 'UsageError', message });
    t.same(readdirSync(cacheFolder), []);
  });
}

bucketTest('a bucket that is absent or unreachable is an error, even with a full cache', async (t, { open }) => {
  await saveCassette(open(), A, cassette('a'));
  await t.rejects(open(1, { bucket: 'typo' }).claimsOf(A), { name: 'UsageError', message: /there is no such bucket/ });
  const endpoint = `http://127.0.0.1:${await freePort()}`;
  await t.rejects(seedIn(open(undefined, { endpoint })), { name: 'UsageError', message: /cannot list .*ECONNREFUSED/ });
});

bucketTest('a listing is read to its last page, and a web page is no listing', async (t, { proxy, open }) => {
  await saveCassette(open(), A, cassette('a'));
  const firstPage = { status: 200, body: Buffer.from('{"kind":"storage#objects","nextPageToken":"2"}') };
  proxy.meddle = (call, send) => (call.kind === 'list' && !call.query.has('pageToken') ? firstPage : send());
  t.equal(await seedIn(open()), 'a');
  proxy.meddle = () => ({ status: 200, body: Buffer.from('<html>Sign in</html>') });
  await t.rejects(seedIn(open()), { name: 'UsageError', message: /not from a storage server/ });
});

bucketTest('a token is sent with each request', async (t, { proxy, open }) => {
  await saveCassette(open(undefined, { identity: { kind: 'token', token: 'abc' } }), A, cassette('a'));
  t.same(
    proxy.calls.map(({ kind, headers }) => `${kind} ${headers.authorization}`),
    ['list Bearer abc', 'upload Bearer abc'],
  );
});

bucketTest('of two writers of one cassette, the later is refused', async (t, { open }) => {
  for (const round of ['new', 'existing']) {
    const [first, second] = [open(1), open(1)];
    await Promise.all([first.sizeOf(A), second.sizeOf(A)]);
    await saveCassette(first, A, cassette(`first ${round}`));
    await t.rejects(saveCassette(second, A, cassette('second')), /stays as it was: another run has changed/);
    await saveCassette(second, B, cassette(round));
    t.same([await seedIn(open(1)), await seedIn(open(1), B)], [`first ${round}`, round]);
  }
});

bucketTest('an upload that loses bytes replaces nothing', async (t, { proxy, open }) => {
  await saveCassette(open(), A, cassette('old'));
  const withGap = (body) => Buffer.concat([body.subarray(0, -300), body.subarray(-100)]);
  proxy.meddle = (call, send) => send(call.kind === 'upload' ? { body: withGap(call.body) } : {});
  await t.rejects(saveCassette(open(), A, cassette('new')), /stays as it was: .*MD5/);
  t.equal(await seedIn(open()), 'old');
});

bucketTest('an upload whose answer is lost has still succeeded', async (t, { proxy, open }) => {
  proxy.meddle = async (call, send) => {
    const answer = await send();
    return call.kind === 'upload' && answer.status === 200 ? refusal(503, 'try again') : answer;
  };
  await saveCassette(open(), A, cassette('a'));
  t.equal(proxy.namesOf('upload').length, 2);
  t.equal(await seedIn(open()), 'a');
});

bucketTest("with read access, presubmit holds the emulator's recordings and no others", async (t, { proxy, open }) => {
  await saveCassette(open(), A, cassette('main'));
  proxy.meddle = readOnly;
  const store = toleratingReadOnly(open(1));
  await t.rejects(saveCassette(store, A, cassette('paid', 'cloud')), /HTTP 403.*\n.*objectUser/);
  t.equal(await seedIn(store), 'main');
  await saveCassette(store, A, cassette('free'));
  t.equal(await seedIn(store), 'free');
  t.same([store.isUnsaved(A), store.isUnsaved(B)], [true, false]);
  t.equal(await seedIn(open(1)), 'main');
});

bucketTest('a promotion that was cut off can be run again', async (t, { path, proxy, open, promote }) => {
  await saveCassette(open(), A, cassette('main'));
  await saveCassette(open(1), A, cassette('own', 'cloud'));
  proxy.meddle = (call, send) => (call.kind === 'delete' ? refusal(403, 'no access') : send());
  await t.rejects(promote(1), /cannot delete/);
  proxy.meddle = (_call, send) => send();
  t.same(await promote(1), { status: 'promoted' });
  t.same(await emulator.names(`${path}/`), ['container/A.har']);
  t.equal(await seedIn(open()), 'own');
  t.match(await open().claimsOf(A), { source: 'cloud' });
});

bucketTest('a promotion does not overwrite what main has gained since', async (t, { open, promote }) => {
  for (const number of [1, 2, 3]) await saveCassette(open(number), A, cassette(`pull ${number}`));
  await promote(1);
  t.same(await promote(2), { status: 'held', cause: 'main-is-newer' });
  t.same([await seedIn(open()), await seedIn(open(2))], ['pull 1', 'pull 2']);
  await saveCassette(open(2), A, cassette('recorded again'));
  t.same(await promote(2), { status: 'promoted' });
  t.same(await promote(3), { status: 'held', cause: 'main-is-newer' });
  await promote(3, { replaceNewer: true });
  t.equal(await seedIn(open()), 'pull 3');
});

bucketTest("a promotion keeps the cloud's cassette, and takes no damaged one", async (t, { path, open, promote }) => {
  await saveCassette(open(), A, cassette('main', 'cloud'));
  await saveCassette(open(1), A, cassette('own'));
  await emulator.write(`${path}/pulls/2/container/A.har`, '{"log":');
  t.same(await promote(1, { replaceNewer: true }), { status: 'held', cause: 'over-cloud' });
  t.match(await promote(2, { replaceNewer: true, replaceCloudCassettes: true }), { cause: 'unreadable' });
  t.equal(await seedIn(open()), 'main');
  await promote(1, { replaceCloudCassettes: true });
  t.equal(await seedIn(open()), 'own');
});

for (const [kind, pullRequest] of [
  ['upload', undefined],
  ['delete', 1],
]) {
  bucketTest(`a recording that lands before a promotion's ${kind} is kept`, async (t, { proxy, open, promote }) => {
    await saveCassette(open(1), A, cassette('own'));
    proxy.meddle = async (call, send) => {
      if (call.kind === kind) await saveCassette(open(pullRequest, { endpoint: emulator.url }), A, cassette('late'));
      return send();
    };
    t.same(await promote(1), { status: 'held', cause: 'raced' });
    t.equal(await seedIn(open(pullRequest)), 'late');
  });
}
