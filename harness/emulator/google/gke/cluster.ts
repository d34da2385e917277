// Makes a cluster from its request, and "settles" it after every write: fills in defaults and derived fields.
import type { JsonObject } from '../../../text/json.ts';
import { invalid } from '../errors.ts';
import { fillIn, isEmptyAt, objectAt, objectsAt, setAll, setAt, textAt, textsAt, valueAt } from '../fields.ts';
import { hexOf, now, projectNumber } from '../ids.ts';
import { isZone, regionOf, zonesOf } from '../locations.ts';
import type { Cluster, GoogleCloud } from '../state.ts';
import {
  ABSENT_WHEN_EMPTY,
  AUTOPILOT_SETTINGS,
  autopilotDefaults,
  RECENT_DEFAULTS,
  RECENT_MINOR,
  STANDING_DEFAULTS,
  TELEMETRY,
} from './cluster-defaults.ts';
import { fromOldFields } from './endpoints.ts';
import { storedPolicy } from './maintenance.ts';
import { type ClusterAddress, checkName, clusterName } from './names.ts';
import { connectCluster } from './networking.ts';
import { addPool, settlePool } from './pool.ts';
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

function firstPools(request: JsonObject): JsonObject[] {
  const { initialNodeCount, nodeConfig: config = {} } = request;
  const pools = objectsAt(request, 'nodePools');
  if (pools.length > 0 && initialNodeCount) {
    throw invalid(
      "It's invalid to specify both cluster.initial_node_count and a node pool. Please only provide a node pool.",
    );
  }
  if (pools.length > 0) return pools;
  if (!initialNodeCount && !valueAt(request, 'autopilot.enabled')) {
    throw invalid('Cluster.initial_node_count must be greater than zero.');
  }
  return [{ name: 'default-pool', initialNodeCount: initialNodeCount ?? 0, config }];
}

export function newCluster(cloud: GoogleCloud, address: ClusterAddress, request: JsonObject): Cluster {
  const { nodePools: _pools, nodeConfig: _config, ...fields } = request;
  const { project, location, name } = address;
  const cluster: Cluster = { ...address, fields, pools: [], revision: 0 };
  checkName('cluster.name', name);
  setAll(fields, {
    id: hexOf(clusterName(address), 64),
    createTime: now(),
    maintenancePolicy: storedPolicy(objectAt(fields, 'maintenancePolicy')),
  });
  fillIn(fields, {
    ...fromOldFields(fields),
    locations: isZone(location) ? [location] : zonesOf(location).slice(0, 3),
  });
  if (valueAt(fields, 'autopilot.enabled')) fillIn(fields, autopilotDefaults(project));
  chooseVersion(fields);
  issueCertificates(fields);
  connectCluster(cloud, cluster);
  settleCluster(cloud, cluster);
  for (const pool of firstPools(request)) addPool(cloud, cluster, pool);
  return cluster;
}

function settleTelemetry(fields: JsonObject): void {
  for (const { service, serviceName, config, components } of TELEMETRY) {
    fillIn(fields, { [config]: { enableComponents: fields[service] === 'none' ? [] : components } });
    fields[service] = textsAt(fields, `${config}.enableComponents`).length > 0 ? serviceName : 'none';
  }
  const isOn = TELEMETRY.some(({ service }) => fields[service] !== 'none');
  fillIn(fields, { 'clusterTelemetry.type': isOn ? 'ENABLED' : 'DISABLED' });
}

/** Learned from the provider, which sends "automatic" to clear a platform and expects a scope to be added. */
function settleAutoprovisioning(defaults: JsonObject): void {
  if (defaults.minCpuPlatform === 'automatic') delete defaults.minCpuPlatform;
  const scopes = textsAt(defaults, 'oauthScopes');
  if (!scopes.some((scope) => /\/(monitoring|monitoring\.write|cloud-platform)$/.test(scope))) {
    defaults.oauthScopes = [...scopes, 'https://www.googleapis.com/auth/monitoring.write'];
  }
}

function settleFleet({ fields, location, name }: Cluster): void {
  const host = textAt(fields, 'fleet.project');
  const membership = `//gkehub.googleapis.com/projects/${projectNumber(host)}/locations/${regionOf(location)}/memberships/${name}`;
  if (host) setAt(fields, 'fleet.membership', membership);
  else delete fields.fleet;
}

export function settleCluster(cloud: GoogleCloud, cluster: Cluster): void {
  const { fields } = cluster;
  if (valueAt(fields, 'autopilot.enabled')) setAll(fields, AUTOPILOT_SETTINGS);
  fillIn(fields, STANDING_DEFAULTS);
  setAll(fields, {
    'databaseEncryption.currentState': `CURRENT_STATE_${textAt(fields, 'databaseEncryption.state')}`,
    'enterpriseConfig.clusterTier': valueAt(fields, 'enterpriseConfig.desiredTier'),
  });
  for (const name of ABSENT_WHEN_EMPTY) {
    if (isEmptyAt(fields, name)) delete fields[name];
  }
  settleAutoprovisioning(objectAt(fields, 'autoscaling.autoprovisioningNodePoolDefaults'));
  settleTelemetry(fields);
  settleFleet(cluster);
  checkCluster(cluster);
  for (const pool of cluster.pools) settlePool(cloud, cluster, pool);
}
