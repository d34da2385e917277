import t from 'tap';
import { googleClient, ZONE } from '../../support/google-emulator.js';

const withPods = (name, clusterIpv4CidrBlock, network = 'net') => ({
  name,
  network,
  initialNodeCount: 1,
  ipAllocationPolicy: { clusterIpv4CidrBlock },
});

async function clientWithNetworks() {
  const client = googleClient();
  for (const name of ['net', 'other']) {
    await client.accepted('POST', '/compute/v1/projects/acme/global/networks', { name });
  }
  return client;
}

t.test('a cluster whose range overlaps another is accepted, fails, and stays in ERROR', async (t) => {
  const { send, accepted, read, write, createCluster } = await clientWithNetworks();
  await createCluster(withPods('first', '10.0.0.0/14'));
  const started = await accepted('POST', `${ZONE}/clusters`, { cluster: withPods('second', '10.2.0.0/16') });
  t.strictSame([started.status, started.error], ['RUNNING', undefined]);
  const ended = await read(new URL(started.selfLink).pathname);
  t.match(ended, { status: 'DONE', statusMessage: '10.2.0.0/16 overlaps', error: { code: 3 } });

  await write('DELETE', `${ZONE}/clusters/first`);
  t.match(await read(`${ZONE}/clusters/second`), { status: 'ERROR', statusMessage: 'overlaps' });
  t.equal((await createCluster(withPods('third', '10.2.0.0/16'))).status, 'RUNNING', 'a failed cluster holds no range');
  const deletion = await accepted('DELETE', `${ZONE}/clusters/second`);
  t.equal((await read(new URL(deletion.selfLink).pathname)).error, undefined);
  t.equal((await send('GET', `${ZONE}/clusters/second`)).status, 404);
});

t.test('only ranges that are given in full conflict, in one network that was made in the emulator', async (t) => {
  const { createCluster } = await clientWithNetworks();
  for (const cluster of [
    withPods('first', '10.0.0.0/8'),
    withPods('size-only', '/16'),
    withPods('apart', '11.0.0.0/16'),
    withPods('elsewhere', '10.0.0.0/16', 'other'),
    withPods('unknown-a', '10.0.0.0/16', 'unknown'),
    withPods('unknown-b', '10.0.0.0/16', 'unknown'),
  ]) {
    t.equal((await createCluster(cluster)).status, 'RUNNING', cluster.name);
  }
});
