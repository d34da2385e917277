import t from 'tap';
import { googleClient } from '../../support/google-emulator.js';

const BUCKETS = '/storage/v1/b';
const BUCKET = `${BUCKETS}/files`;
const OBJECT = `${BUCKET}/o/dir%2Fa`;

async function clientWithBucket(fields) {
  const client = googleClient();
  await client.accepted('POST', `${BUCKETS}?project=acme`, { name: 'files', ...fields });
  const upload = (content) => client.accepted('POST', `/upload${BUCKET}/o?uploadType=media&name=dir%2Fa`, content);
  return { ...client, upload };
}

t.test('a bucket belongs to the project that made it', async (t) => {
  const { send, read } = await clientWithBucket({ location: 'us-east1' });
  const { projectNumber } = await read('/v1/projects/acme');
  t.match(await read(BUCKET), { projectNumber, location: 'US-EAST1', timeCreated: /^20/ });
  t.match((await read(`${BUCKETS}?project=acme`)).items, [{ name: 'files' }]);
  t.equal((await read(`${BUCKETS}?project=other`)).items, undefined);
  t.equal((await send('POST', `${BUCKETS}?project=other`, { name: 'files' })).status, 409);
  t.equal((await send('POST', `${BUCKETS}?project=acme`, { name: 'No' })).status, 400);
  t.equal((await send('GET', BUCKETS)).status, 400);
});

t.test('a patch merges, and a null removes', async (t) => {
  const { accepted } = await clientWithBucket({ labels: { a: '1', b: '2' } });
  const bucket = await accepted('PATCH', BUCKET, { labels: { a: null, c: '3' }, location: 'EU' });
  t.strictSame([bucket.labels, bucket.location, bucket.metageneration], [{ b: '2', c: '3' }, 'US', '2']);
});

t.test('an object has its checksums, and keeps its bucket from being deleted', async (t) => {
  const { send, accepted, read, upload } = await clientWithBucket();
  await upload('old');
  await upload('123456789');
  t.hasStrict(await read(OBJECT), {
    name: 'dir/a',
    size: '9',
    crc32c: '4waSgw==',
    md5Hash: 'JfnnlDI7RTiF9RgfG2JNCw==',
  });
  t.hasStrict(await accepted('PUT', OBJECT, { temporaryHold: false }), { temporaryHold: false, size: '9' });
  t.equal(await read(`${OBJECT}?alt=media`), '123456789');
  t.match(await send('DELETE', BUCKET), { status: 409, message: 'not empty' });
  for (const path of [OBJECT, BUCKET]) {
    t.equal((await send('DELETE', path)).status, 204);
    t.equal((await send('GET', path)).status, 404);
  }
});

t.test('a multipart upload has metadata and content', async (t) => {
  const { send, read } = await clientWithBucket();
  const lines = ['--x', 'Content-Type: application/json', '', '{"name":"dir/a"}', '--x', 'Content-Type: text/plain'];
  const body = [...lines, '', 'é\r\n\r\nb', '--x--', ''].join('\r\n');
  const path = `/upload${BUCKET}/o?uploadType=multipart`;
  const headers = { 'content-type': 'multipart/related; boundary=x' };
  t.equal((await send('POST', path, body, headers)).body.contentType, 'text/plain');
  t.equal(await read(`${OBJECT}?alt=media`), 'é\r\n\r\nb');
  t.equal((await send('POST', path, 'junk', headers)).status, 400);
});

t.test('with versioning, a version stays until it is deleted by its generation', async (t) => {
  const { send, read, upload } = await clientWithBucket({ versioning: { enabled: true } });
  await upload('one');
  await upload('two');
  await send('DELETE', OBJECT);
  t.equal((await read(`${BUCKET}/o`)).items, undefined);
  const { items } = await read(`${BUCKET}/o?versions=true`);
  t.equal(items.length, 2);
  for (const { generation } of items) {
    t.equal((await send('DELETE', BUCKET)).status, 409);
    await send('DELETE', `${OBJECT}?generation=${generation}`);
  }
  t.equal((await send('DELETE', BUCKET)).status, 204);
});
