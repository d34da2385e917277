// Providers wait until a workload is ready. Nothing runs here, so each is called ready as soon as it is written.
import type { Json, JsonObject } from '../../text/json.ts';
import { numberAt, objectAt, textAt } from '../google/fields.ts';
import type { Call } from './calls.ts';

const holding = (type: string, reason = ''): JsonObject => ({ type, status: 'True', reason });

function replicated(object: Json): JsonObject {
  const replicas = numberAt(object, 'spec.replicas');
  const counts = ['replicas', 'readyReplicas', 'availableReplicas', 'updatedReplicas', 'currentReplicas'];
  const observedGeneration = numberAt(object, 'metadata.generation');
  return { ...Object.fromEntries(counts.map((name) => [name, replicas])), observedGeneration };
}

/** From a range that is set aside for tests of networks. */
const BALANCED = { loadBalancer: { ingress: [{ ip: '198.18.1.1' }] } };

const STATUS_BY_KIND: Record<string, (object: Json) => JsonObject | undefined> = {
  Pod: () => ({ phase: 'Running', conditions: [holding('Ready')] }),
  Deployment: (object) => ({
    ...replicated(object),
    conditions: [holding('Available'), holding('Progressing', 'NewReplicaSetAvailable')],
  }),
  ReplicaSet: replicated,
  StatefulSet: replicated,
  DaemonSet: (object) => ({ observedGeneration: numberAt(object, 'metadata.generation') }),
  PersistentVolumeClaim: () => ({ phase: 'Bound' }),
  Service: (object) => (textAt(object, 'spec.type') === 'LoadBalancer' ? BALANCED : undefined),
  Ingress: () => BALANCED,
};

/** Helm judges a Deployment by the ReplicaSet that has its template. */
async function addReplicaSet(call: Call, deployment: Json): Promise<void> {
  const { name = '', uid = '', namespace, generation } = objectAt(deployment, 'metadata');
  const { replicas = 1, selector = {}, template = {} } = objectAt(deployment, 'spec');
  const owner = { apiVersion: 'apps/v1', kind: 'Deployment', name, uid, controller: true };
  const labels = objectAt(template, 'metadata.labels');
  const metadata = { name: `${name}-${String(uid).slice(0, 8)}-${generation}`, labels, ownerReferences: [owner] };
  const collection = `/apis/apps/v1/namespaces/${namespace}/replicasets`;
  const made = await call('POST', collection, { metadata, spec: { replicas, selector, template } });
  await makeReady(call, `${collection}/${metadata.name}`, made ?? null);
}

export async function makeReady(call: Call, path: string, object: Json): Promise<void> {
  const kind = textAt(object, 'kind');
  const status = Object.hasOwn(STATUS_BY_KIND, kind) ? STATUS_BY_KIND[kind]?.(object) : undefined;
  if (status) await call('PATCH', `${path}/status`, { status });
  if (kind === 'Deployment') await addReplicaSet(call, object);
}
