// The resources around a cluster that come from tables.
import t from 'tap';
import { googleClient } from '../../support/google-emulator.js';

const PLACE = '/v1/projects/acme/locations/us-central1';
const REGION = '/compute/v1/projects/acme/regions/us-central1';

const KINDS = [
  [
    `${PLACE}/repositories`,
    '?repository_id=a',
    { format: 'DOCKER' },
    { registryUri: 'us-central1-docker.pkg.dev/acme/a' },
  ],
  [`${PLACE}/memberships`, '?membershipId=a', {}, { state: { code: 'READY' } }],
  ['/dns/v1/projects/acme/managedZones', '', { name: 'a' }, { name: 'a', visibility: 'public' }],
  [`${REGION}/addresses`, '', { name: 'a' }, { kind: 'compute#address', addressType: 'EXTERNAL' }],
  ['/compute/v1/projects/acme/global/routes', '', { name: 'a' }, { priority: 1000 }],
  [`${REGION}/routers`, '', { name: 'a', nats: [{ name: 'n' }] }, { nats: [{ type: 'PUBLIC' }] }],
];

for (const [collection, query, body, defaults] of KINDS) {
  t.test(collection, async (t) => {
    const { send, read } = googleClient();
    t.equal((await send('POST', collection + query, body)).status, 200);
    t.equal((await send('POST', collection + query, body)).status, 409);
    await send('PATCH', `${collection}/a?updateMask=description`, { description: 'New' });
    t.match(await read(`${collection}/a`), { ...defaults, description: 'New' });
    await send('DELETE', `${collection}/a`);
    t.equal((await send('GET', `${collection}/a`)).status, 404);
  });
}

t.test('a deleted role can be read, and brought back', async (t) => {
  const { send, read } = googleClient();
  const role = '/v1/projects/acme/roles/a';
  await send('POST', '/v1/projects/acme/roles', { roleId: 'a', role: { title: 'A' } });
  await send('DELETE', role);
  t.match(await read(role), { title: 'A', deleted: true });
  await send('POST', `${role}:undelete`, {});
  t.notOk((await read(role)).deleted);
});

t.test('a service has an agent', async (t) => {
  const path = '/v1beta1/projects/123456789012/services/gkehub.googleapis.com:generateServiceIdentity';
  const { body } = await googleClient().send('POST', path, {});
  t.equal(body.response.email, 'service-123456789012@gcp-sa-gkehub.iam.gserviceaccount.com');
});

t.test('a key keeps its protection level', async (t) => {
  const { send } = googleClient();
  await send('POST', `${PLACE}/keyRings?keyRingId=r`, {});
  const key = { versionTemplate: { protectionLevel: 'HSM' } };
  t.match((await send('POST', `${PLACE}/keyRings/r/cryptoKeys?cryptoKeyId=k`, key)).body, key);
});

t.test('two clusters have two addresses', async (t) => {
  const { createCluster } = googleClient();
  t.not((await createCluster()).endpoint, (await createCluster({ name: 'd' })).endpoint);
});
