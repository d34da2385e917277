import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { makeFolder, PLAIN_NODE, ROOT } from '../support/cli.js';
import { googleClient } from '../support/google-emulator.js';

const ZONE = 'projects/acme/locations/us-central1-a';
const CLUSTERS = `https://container.googleapis.com/v1beta1/${ZONE}/clusters`;
const SENT = { name: 'c', initialNodeCount: 1, description: 'made up' };

const message = (firstLine, body) =>
  `${firstLine}\nContent-Type: application/json\n\n${body ? `${JSON.stringify(body, null, 2)}\n\n` : ''}`;

/** The log of a create and a read, in which "GKE" answers the read with `cluster`. */
const logOf = (cluster, sent = SENT) =>
  [
    message(`POST ${CLUSTERS}`, { cluster: sent }) + message('200 OK', { status: 'RUNNING' }),
    message(`GET ${CLUSTERS}/c`) + message('200 OK', cluster),
  ]
    .join('---\n\n')
    .replaceAll('"made up"', '"made up by ${uniqueId}"');

function fidelity(t, files, args = ['.']) {
  const command = [join(ROOT, 'node_modules/jiti/lib/jiti-cli.mjs'), join(ROOT, 'scripts/fidelity.ts'), ...args];
  return execa('env', [...PLAIN_NODE, ...command], { cwd: makeFolder(t, files), reject: false });
}

function figuresOf(server, stdout) {
  const row = stdout.split('\n').find((line) => line.trim().startsWith(server));
  const [, fields, agree, equal, , , wrongStatuses] = row.trim().split(/ {2,}/);
  return { fields: Number(fields), agree: Number.parseFloat(agree), equal: Number.parseFloat(equal), wrongStatuses };
}

// The emulator's own answer is the only one that is sure to score 100%. The tests then spoil it.
const cluster = await googleClient().createCluster(SENT);

t.test('the score falls with a changed, a missing and an extra field, but not with another id', async (t) => {
  const same = await fidelity(t, { '_http.log': logOf({ ...cluster, id: 'another' }) });
  const full = figuresOf('emulator', same.stdout);
  t.same([full.agree, full.wrongStatuses], [100, '0 of 2']);
  t.ok(full.equal < 100);

  const spoilt = { ...cluster, loggingService: 'none', enableTpu: true, id: undefined };
  const { stdout } = await fidelity(t, { '_http.log': logOf(spoilt) }, ['--differences', '_http.log']);
  const { fields, agree } = figuresOf('emulator', stdout);
  t.equal(fields, full.fields + 1);
  t.equal(agree, Math.floor((1000 * (fields - 3)) / fields) / 10);
  t.match(stdout, '_http.log:21: loggingService: GKE "none", emulator "logging.googleapis.com/kubernetes"');
  t.match(stdout, 'enableTpu: GKE true, emulator absent');
  t.match(stdout, 'id: GKE absent');
});

t.test('the echo server gets only the fields that were sent', async (t) => {
  const { stdout } = await fidelity(t, { '_http.log': logOf({ ...SENT, status: 'RUNNING' }) });
  t.same(figuresOf('echo', stdout), { fields: 4, agree: 75, equal: 75, wrongStatuses: '0 of 2' });
});

t.test('a create that the emulator refuses loses every field', async (t) => {
  const { stdout } = await fidelity(t, { '_http.log': logOf(SENT, { ...SENT, noSuchField: 1 }) });
  t.same(figuresOf('emulator', stdout), { fields: 3, agree: 0, equal: 0, wrongStatuses: '2 of 2' });
});

t.test('logs are told apart: learned from, not learned from, from the mock, of another service', async (t) => {
  const files = {
    'containercluster-swap/_http.log': logOf(cluster),
    'new-one/_http.log': logOf(cluster),
    'new-two/_http.log': logOf(cluster),
    'mock/_http.log': logOf({ ...cluster, currentMasterVersion: '1.30.5-gke.1014001' }),
    'bucket/_http.log': message('GET https://storage.googleapis.com/storage/v1/b/b') + message('200 OK', {}),
  };
  const { stdout } = await fidelity(t, files, ['.', 'new-one/_http.log']);
  t.match(stdout, /^Learned from: 1 recording\n.*^Not learned from: 2 recordings\n/ms);
  t.match(stdout, "Left out: 1 from Config Connector's mock, 1 with no read");
});

t.test('CRLF and a BOM change nothing', async (t) => {
  const log = logOf({ ...cluster, enableTpu: true });
  const plain = await fidelity(t, { '_http.log': log }, ['--differences', '.']);
  const windows = await fidelity(t, { '_http.log': `\uFEFF${log.replaceAll('\n', '\r\n')}` }, ['--differences', '.']);
  t.same([windows.exitCode, windows.stdout], [0, plain.stdout]);
});

t.test('bad input is named, with its line', async (t) => {
  const cases = [
    [{ 'a.log': '\nhello\n' }, 'a.log:2: expected a request'],
    [{ 'a.log': message(`GET ${CLUSTERS}/c`) }, 'a.log:1: this request has no answer'],
    [{ 'a.log': logOf(cluster).slice(0, -20) }, 'a.log:27: the body that starts here is not a JSON object'],
    [{ 'a.log': '' }, 'No log holds answers of real GKE'],
    [{}, 'a.log does not exist'],
  ];
  for (const [files, expected] of cases) {
    const { exitCode, stderr } = await fidelity(t, files, ['a.log']);
    t.equal(exitCode, 2);
    t.match(stderr, expected);
  }
});
