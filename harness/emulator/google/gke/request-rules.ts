// What GKE refuses in a request, although a cluster may come to have the same fields in another way.
import type { JsonObject } from '../../../text/json.ts';
import { invalid } from '../errors.ts';
import { isEmptyAt, textAt, valueAt } from '../fields.ts';
import { isAutopilot } from './autopilot.ts';
import { IP_ENDPOINTS } from './endpoints.ts';
import { enforce, type Rule } from './rules.ts';

interface UpdateSubject {
  /** The cluster before the update. */
  cluster: JsonObject;
  update: JsonObject;
}

/** GKE's words in TPG 19428 and MOD 2075. An empty message passes: the provider's fix sends one. */
const kubeletDefaultsOnAutopilot = () =>
  invalid(
    'Setting node_pool_defaults.node_config_defaults.node_kubelet_config is not allowed on GKE Autopilot clusters.',
  );

const CREATE_RULES: Rule<JsonObject>[] = [
  (request) =>
    isAutopilot(request) &&
    !isEmptyAt(request, 'nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig') &&
    kubeletDefaultsOnAutopilot(),
  // GKE's words in MOD 2119.
  (request) =>
    textAt(request, 'privateClusterConfig.masterIpv4CidrBlock') !== '' &&
    ['privateClusterConfig', IP_ENDPOINTS].some((path) => textAt(request, `${path}.privateEndpointSubnetwork`)) &&
    invalid('When masterIpv4Cidr is set, privateEndpointSubnetwork must be unset.'),
];

const UPDATE_RULES: Rule<UpdateSubject>[] = [
  ({ cluster, update }) =>
    isAutopilot(cluster) && !isEmptyAt(update, 'desiredNodeKubeletConfig') && kubeletDefaultsOnAutopilot(),
  // TPG 24688 got 400 for sending back the defaults that it had read, and its fix leaves them out.
  // The words are GKE's for a change of their service account.
  ({ cluster, update }) =>
    isAutopilot(cluster) &&
    !isEmptyAt(update, 'desiredClusterAutoscaling.autoprovisioningNodePoolDefaults') &&
    invalid('Overriding Autopilot autoscaling settings is not allowed.'),
  // GKE's words in MOD 765 and 2498.
  ({ cluster, update }) =>
    valueAt(cluster, 'networkPolicy.enabled') === true &&
    valueAt(cluster, 'addonsConfig.networkPolicyConfig.disabled') !== true &&
    valueAt(update, 'desiredAddonsConfig.networkPolicyConfig.disabled') === true &&
    invalid('Network policy addon cannot be removed until network policy has been disabled on the nodes.'),
];

export const checkCreate = (request: JsonObject): void => enforce(CREATE_RULES, request);

export const checkUpdate = (cluster: JsonObject, update: JsonObject): void =>
  enforce(UPDATE_RULES, { cluster, update });

/** GKE's words in TPG 860. */
export function checkNetworkPolicy(cluster: JsonObject, request: JsonObject): void {
  if (valueAt(request, 'networkPolicy.enabled') && valueAt(cluster, 'addonsConfig.networkPolicyConfig.disabled')) {
    throw invalid('The network policy addon must be enabled before updating the nodes.');
  }
}
