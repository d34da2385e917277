// The fields of a cluster that GKE derives from others, after every write.
import type { JsonObject } from '../../../text/json.ts';
import { fillIn, objectAt, setAt, textAt, textsAt } from '../fields.ts';
import { projectNumber } from '../ids.ts';
import { regionOf } from '../locations.ts';
import type { Cluster } from '../state.ts';
import { TELEMETRY } from './cluster-defaults.ts';
import { minorOf } from './versions.ts';

const FIRST_MINOR_ENCRYPTING_ALL = 34;
const FIRST_MINOR_WITH_SUBSETTING = 36;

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

/**
 * GKE answers ENCRYPTED with a wider state, "depending on the cluster version" (TPG 27040, MOD's test data).
 * The first such version is not known, so the emulator's default stands for it.
 */
function settleEncryption(fields: JsonObject): void {
  const encryption = objectAt(fields, 'databaseEncryption');
  const isWidened = minorOf(textAt(fields, 'currentMasterVersion')) >= FIRST_MINOR_ENCRYPTING_ALL;
  const isEncrypted = encryption.state !== 'DECRYPTED';
  if (isEncrypted && isWidened) encryption.state = 'ALL_OBJECTS_ENCRYPTION_ENABLED';
  encryption.currentState = isEncrypted ? 'CURRENT_STATE_ENCRYPTED' : 'CURRENT_STATE_DECRYPTED';
}

/** GKE turns subsetting on by itself (TPG 25323): for dual stack (MOD 1674), and from 1.36 on (GKE's manual). */
function settleSubsetting(fields: JsonObject): void {
  const isDualStack = textAt(fields, 'ipAllocationPolicy.stackType') === 'IPV4_IPV6';
  const isDefault = minorOf(textAt(fields, 'currentMasterVersion')) >= FIRST_MINOR_WITH_SUBSETTING;
  if (isDualStack || isDefault) setAt(fields, 'networkConfig.enableL4ilbSubsetting', true);
}

export function deriveFields(cluster: Cluster): void {
  const { fields } = cluster;
  settleAutoprovisioning(objectAt(fields, 'autoscaling.autoprovisioningNodePoolDefaults'));
  settleEncryption(fields);
  settleSubsetting(fields);
  settleTelemetry(fields);
  settleFleet(cluster);
}
