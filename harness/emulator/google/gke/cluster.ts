// Makes a cluster from its request, and "settles" it after every write: fills in defaults and derived fields.
import type { JsonObject } from '../../../text/json.ts';
import { invalid } from '../errors.ts';
import { fillIn, isEmptyAt, objectAt, objectsAt, setAll, setAt, textAt, valueAt } from '../fields.ts';
import { hexOf, now } from '../ids.ts';
import { isZone, zonesOf } from '../locations.ts';
import type { Cluster, GoogleCloud } from '../state.ts';
import { AUTOPILOT_SETTINGS, autopilotDefaults, autopilotPool, isAutopilot } from './autopilot.ts';
import {
  ABSENT_WHEN_EMPTY,
  FIRST_MINOR_WITH_SHUT_PORT,
  RECENT_DEFAULTS,
  RECENT_MINOR,
  SHUT_PORT,
  STANDING_DEFAULTS,
} from './cluster-defaults.ts';
import { deriveFields } from './cluster-derived.ts';
import { addEndpointSubnetwork, freeSlot, fromOldFields } from './endpoints.ts';
import { storedPolicy } from './maintenance.ts';
import { type ClusterAddress, checkName, clusterName } from './names.ts';
import { connectCluster } from './networking.ts';
import { addPool, settlePool } from './pool.ts';
import { claimRanges, rangesGivenIn } from './range-conflicts.ts';
import { checkCreate } from './request-rules.ts';
import { checkCluster } from './rules.ts';
import { channelWith, DEFAULT_CHANNEL, minorOf, resolveVersion } from './versions.ts';

/** A PEM block that clients can decode. It holds no real key or certificate. */
const placeholderPem = (label: string): string =>
  btoa(`-----BEGIN ${label}-----\n${btoa('made by the tfvcr emulator')}\n-----END ${label}-----\n`);

function chooseVersion(fields: JsonObject): void {
  const asked = textAt(fields, 'initialClusterVersion');
  const version = resolveVersion(asked, 'Master', textAt(fields, 'releaseChannel.channel'));
  setAll(fields, { initialClusterVersion: version, currentMasterVersion: version });
  fillIn(fields, { releaseChannel: { channel: asked ? channelWith(version) : DEFAULT_CHANNEL } });
  if (!asked || minorOf(version) >= RECENT_MINOR) fillIn(fields, RECENT_DEFAULTS);
}

function issueCertificates(fields: JsonObject): void {
  setAt(fields, 'masterAuth.clusterCaCertificate', placeholderPem('CERTIFICATE'));
  if (!valueAt(fields, 'masterAuth.clientCertificateConfig.issueClientCertificate')) return;
  setAll(fields, {
    'masterAuth.clientCertificate': placeholderPem('CERTIFICATE'),
    'masterAuth.clientKey': placeholderPem('RSA PRIVATE KEY'),
  });
}

function firstPools(request: JsonObject, cluster: JsonObject): JsonObject[] {
  const { initialNodeCount, nodeConfig: config = {} } = request;
  const pools = objectsAt(request, 'nodePools');
  if (pools.length > 0 && initialNodeCount) {
    throw invalid(
      "It's invalid to specify both cluster.initial_node_count and a node pool. Please only provide a node pool.",
    );
  }
  if (pools.length > 0) return pools;
  const pool = { name: 'default-pool', initialNodeCount: initialNodeCount ?? 0, config };
  if (isAutopilot(request)) return [setAll(pool, autopilotPool(cluster))];
  if (!initialNodeCount) throw invalid('Cluster.initial_node_count must be greater than zero.');
  return [pool];
}

export function newCluster(cloud: GoogleCloud, address: ClusterAddress, request: JsonObject): Cluster {
  const { nodePools: _pools, nodeConfig: _config, ...fields } = request;
  const { project, location, name } = address;
  const cluster: Cluster = { ...address, fields, pools: [], revision: 0, slot: freeSlot(cloud) };
  checkName('cluster.name', name);
  checkCreate(request);
  const givenRanges = rangesGivenIn(request);
  setAll(fields, {
    id: hexOf(clusterName(address), 64),
    createTime: now(),
    maintenancePolicy: storedPolicy(objectAt(fields, 'maintenancePolicy')),
  });
  fillIn(fields, {
    ...fromOldFields(fields),
    locations: isZone(location) ? [location] : zonesOf(location).slice(0, 3),
  });
  if (isAutopilot(fields)) fillIn(fields, autopilotDefaults(project));
  // Only an update turns this driver off (TPG 16794).
  else setAt(fields, 'addonsConfig.gcePersistentDiskCsiDriverConfig.enabled', true);
  addEndpointSubnetwork(cluster);
  chooseVersion(fields);
  issueCertificates(fields);
  connectCluster(cloud, cluster);
  claimRanges(cloud, cluster, givenRanges);
  settleCluster(cloud, cluster);
  for (const pool of firstPools(request, fields)) addPool(cloud, cluster, pool);
  return cluster;
}

export function settleCluster(cloud: GoogleCloud, cluster: Cluster): void {
  const { fields } = cluster;
  if (isAutopilot(fields)) setAll(fields, AUTOPILOT_SETTINGS);
  fillIn(fields, STANDING_DEFAULTS);
  if (minorOf(textAt(fields, 'initialClusterVersion')) >= FIRST_MINOR_WITH_SHUT_PORT) fillIn(fields, SHUT_PORT);
  setAll(fields, { 'enterpriseConfig.clusterTier': valueAt(fields, 'enterpriseConfig.desiredTier') });
  for (const name of ABSENT_WHEN_EMPTY) {
    if (isEmptyAt(fields, name)) delete fields[name];
  }
  deriveFields(cluster);
  checkCluster(cluster);
  for (const pool of cluster.pools) settlePool(cloud, cluster, pool);
}
