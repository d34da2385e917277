// The labels and taints that GKE adds to a pool's nodes.
import type { JsonObject } from '../../../text/json.ts';
import { objectAt, objectsAt, setAt, textAt, valueAt } from '../fields.ts';

function addTaint(config: JsonObject, key: string, value: string): void {
  const others = objectsAt(config, 'taints').filter((taint) => taint.key !== key);
  config.taints = [...others, { key, value, effect: 'NO_SCHEDULE' }];
}

/** Learned from the differences that the provider suppresses. */
function markSandboxed(config: JsonObject): void {
  const key = 'sandbox.gke.io/runtime';
  config.labels = { ...objectAt(config, 'labels'), [key]: 'gvisor' };
  addTaint(config, key, 'gvisor');
}

/** Compute's Arm series end in an `a`, but for the Grace machines. */
const ARM_MACHINE = /^([ctn]\da|a4x)-/;
const ARCHITECTURE = 'kubernetes.io/arch';

/** From the API's comments on TaintConfig. */
function markArm(config: JsonObject): void {
  const isTainted = textAt(config, 'taintConfig.architectureTaintBehavior') !== 'NONE';
  if (isTainted) addTaint(config, ARCHITECTURE, 'arm64');
  else config.taints = objectsAt(config, 'taints').filter(({ key }) => key !== ARCHITECTURE);
}

/** The taints keep other pods off special nodes (MOD's test data). TPG 21082 suppresses the `goog-gke` labels. */
export function markNodes(pool: JsonObject): void {
  const config = objectAt(pool, 'config');
  const [accelerator] = objectsAt(config, 'accelerators');
  if (config.sandboxConfig) markSandboxed(config);
  if (ARM_MACHINE.test(textAt(config, 'machineType'))) markArm(config);
  if (accelerator) addTaint(config, 'nvidia.com/gpu', 'present');
  if (valueAt(pool, 'queuedProvisioning.enabled')) addTaint(config, 'cloud.google.com/gke-queued', 'true');
  setAt(config, 'resourceLabels.goog-gke-accelerator-type', accelerator?.acceleratorType);
  setAt(config, 'resourceLabels.goog-gke-node-pool-provisioning-model', config.spot ? 'spot' : 'on-demand');
}
