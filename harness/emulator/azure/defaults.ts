// What Azure fills in where a cluster or a pool leaves a setting out.
import { randomBytes, randomUUID } from 'node:crypto';
import { isJsonObject, type Json, type JsonObject, stringAt } from '../../text/json.ts';
import type { Cluster } from './state.ts';

const DEFAULT_VERSION = '1.33.5';

/** Go clients send an empty string for a setting that is left out. */
const isUnset = (value: Json | undefined): value is undefined | null | '' => (value ?? '') === '';

/** What was sent, with the defaults in its gaps at any depth. */
export function withDefaults(sent: Json | undefined, defaults: JsonObject): JsonObject {
  const result = { ...defaults };
  for (const [key, value] of Object.entries(isJsonObject(sent) ? sent : {})) {
    const fallback = defaults[key];
    if (isUnset(value)) continue;
    const innerDefaults = isJsonObject(fallback) ? fallback : {};
    result[key] = isJsonObject(value) ? withDefaults(value, innerDefaults) : value;
  }
  return result;
}

/** A version may be given without its patch number. */
const withPatch = (version: Json | undefined): string => String(version).replace(/^\d+\.\d+$/, '$&.0');

export function poolProperties(sent: JsonObject, cluster: Cluster, earlier: JsonObject = {}): JsonObject {
  // A disk size of 0 asks for the default.
  const properties = withDefaults(
    { ...sent, osDiskSizeGB: sent.osDiskSizeGB || null },
    {
      count: earlier.count ?? sent.minCount ?? 1,
      vmSize: 'Standard_DS2_v2',
      osDiskSizeGB: 128,
      osDiskType: 'Managed',
      kubeletDiskType: 'OS',
      maxPods: 110,
      type: 'VirtualMachineScaleSets',
      enableAutoScaling: false,
      powerState: { code: 'Running' },
      orchestratorVersion: earlier.orchestratorVersion ?? cluster.properties.kubernetesVersion ?? DEFAULT_VERSION,
      enableNodePublicIP: false,
      mode: 'User',
      osType: 'Linux',
      osSKU: sent.osType === 'Windows' ? 'Windows2022' : 'Ubuntu',
      nodeImageVersion: 'AKSUbuntu-2204gen2containerd-202307.04.0',
      upgradeSettings: {},
      enableFIPS: false,
    },
  );
  if (properties.scaleSetPriority !== 'Spot') {
    for (const key of ['scaleSetPriority', 'scaleSetEvictionPolicy', 'spotMaxPrice']) delete properties[key];
  }
  return { ...properties, currentOrchestratorVersion: withPatch(properties.orchestratorVersion) };
}

function networkProfile(sent: Json | undefined): JsonObject {
  const plugin = stringAt(sent, 'networkPlugin') || 'kubenet';
  const hasPodRange = plugin === 'kubenet' || stringAt(sent, 'networkPluginMode') === 'overlay';
  const podCidr = stringAt(sent, 'podCidr') || '10.244.0.0/16';
  const serviceCidr = stringAt(sent, 'serviceCidr') || '10.0.0.0/16';
  return withDefaults(sent, {
    networkPlugin: plugin,
    loadBalancerSku: 'standard',
    loadBalancerProfile: { managedOutboundIPs: { count: 1 } },
    ...(hasPodRange && { podCidr, podCidrs: [podCidr] }),
    serviceCidr,
    serviceCidrs: [serviceCidr],
    dnsServiceIP: '10.0.0.10',
    outboundType: 'loadBalancer',
    ipFamilies: ['IPv4'],
  });
}

/** The names that Azure makes up when it creates a cluster, and keeps through every update. */
function generatedNames(sent: JsonObject, { name, location, properties: earlier }: Cluster, group: string): JsonObject {
  const host = `${sent.dnsPrefix || sent.fqdnSubdomain}-${randomBytes(4).toString('hex')}`;
  return {
    fqdn: earlier.fqdn ?? `${host}.hcp.${location}.azmk8s.io`,
    azurePortalFQDN: earlier.azurePortalFQDN ?? `${host}.portal.hcp.${location}.azmk8s.io`,
    nodeResourceGroup: earlier.nodeResourceGroup ?? (sent.nodeResourceGroup || `MC_${group}_${name}_${location}`),
  };
}

export function clusterProperties(sent: JsonObject, cluster: Cluster, group: string): JsonObject {
  const enabled = { enabled: true };
  const properties = withDefaults(sent, {
    powerState: { code: 'Running' },
    kubernetesVersion: cluster.properties.kubernetesVersion ?? DEFAULT_VERSION,
    servicePrincipalProfile: { clientId: 'msi' },
    enableRBAC: true,
    supportPlan: 'KubernetesOfficial',
    maxAgentPools: 100,
    disableLocalAccounts: false,
    securityProfile: {},
    storageProfile: { diskCSIDriver: enabled, fileCSIDriver: enabled, snapshotController: enabled },
    oidcIssuerProfile: { enabled: false },
    workloadAutoScalerProfile: {},
  });
  // Azure accepts these secrets, and leaves them out of its answers.
  for (const [profile, key] of Object.entries({ servicePrincipalProfile: 'secret', windowsProfile: 'adminPassword' })) {
    const settings = properties[profile];
    if (isJsonObject(settings)) delete settings[key];
  }
  return {
    ...properties,
    ...generatedNames(sent, cluster, group),
    currentKubernetesVersion: withPatch(properties.kubernetesVersion),
    networkProfile: networkProfile(sent.networkProfile),
  };
}

/** A cluster with a managed identity gets a second one for its nodes. */
export function nodeIdentity({ name, properties }: Cluster, subscription: string): JsonObject {
  const group = `/subscriptions/${subscription}/resourcegroups/${properties.nodeResourceGroup}`;
  const resourceId = `${group}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${name}-agentpool`;
  return { kubeletidentity: { resourceId, clientId: randomUUID(), objectId: randomUUID() } };
}
