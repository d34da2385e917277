import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { parseBucketAddress, parseEmulatorHost } from '../../../dist/cassette/bucket/address.js';
import { bucketOf, identityOf } from '../../../dist/commands/bucket.js';
import { makeFolder, tfvcr } from '../../support/cli.js';

const parse = (text) => parseBucketAddress(text, 'VCR_PATH');

t.test('a bucket is found whatever the case, the spaces and the slashes', async (t) => {
  t.same(parse(' GS://Acme-CI//My Team/vcr// \r'), { bucket: 'acme-ci', path: 'My Team/vcr' });
  for (const text of ['gs://acme', 'gs://acme/']) t.same(parse(text), { bucket: 'acme', path: '' });
  for (const text of ['', 'cassettes', '/tmp/gs', 'C:\\vcr', 'C://vcr', 'gs', 'run:1']) t.equal(parse(text), undefined);
});

t.test('any other URL is refused', async (t) => {
  for (const text of ['s3://a/b', 'S3:/a', 'file:///tmp/a', 'gcs://acme', ' https://me:secret@host/a']) {
    t.throws(() => parse(text), { name: 'UsageError', message: /^VCR_PATH takes .* and no \w+:\/\/ URL\.$/ });
  }
  for (const text of ['gs://', 'gs:///a', 'gs:/acme', 'gs:acme', 'gs://my bucket/a', '"gs://acme"']) {
    t.throws(() => parse(text), /names no bucket/);
  }
  t.throws(() => parse('gs://acme/a/../b'), /cannot have/);

  const cwd = makeFolder(t);
  const run = await tfvcr(['exec', '--cassette', 'a', '--', 'true'], { cwd, env: { VCR_PATH: 's3://acme/vcr' } });
  t.match(run, { exitCode: 2, stderr: /^tfvcr: VCR_PATH takes .* no s3:\/\/ URL\.$/ });
  t.same(readdirSync(cwd), []);
});

t.test('STORAGE_EMULATOR_HOST is taken with or without a scheme', async (t) => {
  for (const text of ['localhost:9023', ' http://localhost:9023/ ', 'HTTP://localhost:9023/storage/v1']) {
    t.equal(parseEmulatorHost(text), 'http://localhost:9023');
  }
  t.equal(parseEmulatorHost('https://[::1]:4443'), 'https://[::1]:4443');
  t.equal(parseEmulatorHost(' '), undefined);
  for (const text of ['ftp://localhost', 'localhost:port']) t.throws(() => parseEmulatorHost(text), /HOST:PORT/);
});

t.test('the pull request is that of the flag, the variable or GitHub Actions', async (t) => {
  const root = makeFolder(t, { 'event.json': '{"pull_request":{"number":7}}' });
  const job = { VCR_PATH: 'gs://acme/vcr', GITHUB_EVENT_PATH: join(root, 'event.json') };
  const topOf = (pr, env) => bucketOf({ pr }, { root, env: { ...job, ...env } }).top.url;
  t.equal(topOf(undefined, { VCR_PR: '' }), 'gs://acme/vcr/pulls/7/');
  t.equal(topOf(undefined, { VCR_PR: ' 8 ' }), 'gs://acme/vcr/pulls/8/');
  t.equal(topOf('#9', { VCR_PR: '8' }), 'gs://acme/vcr/pulls/9/');
  t.equal(topOf('None'), 'gs://acme/vcr/');
  t.equal(topOf(undefined, { GITHUB_EVENT_PATH: undefined }), 'gs://acme/vcr/');
  for (const pr of ['', '0', '../1']) t.throws(() => topOf(pr), /--pr is ".*", but it takes the number/);
  t.throws(() => topOf('9', { VCR_PATH: 'folder' }), /Set VCR_PATH=gs:/);
});

t.test('the metadata server is used only where it is named', async (t) => {
  const key = { type: 'authorized_user' };
  const HOME = makeFolder(t, { 'key.json': JSON.stringify(key) });
  const withKey = { HOME, GCE_METADATA_HOST: '127.0.0.1:1', GOOGLE_APPLICATION_CREDENTIALS: '~/key.json' };
  t.same(identityOf({ HOME }), { kind: 'anonymous' });
  t.same(identityOf({ HOME, GCE_METADATA_HOST: '127.0.0.1:1' }), { kind: 'machine' });
  t.same(identityOf(withKey), { kind: 'key', key });
  t.same(identityOf({ ...withKey, GOOGLE_OAUTH_ACCESS_TOKEN: 'abc\n' }), { kind: 'token', token: 'abc' });
  t.throws(() => identityOf({ HOME, GOOGLE_APPLICATION_CREDENTIALS: 'typo.json' }), /names no file/);
});
