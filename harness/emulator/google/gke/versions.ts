// The versions on offer, and how an alias picks one. GKE's lists have this shape, but change every week.
import type { JsonObject } from '../../../text/json.ts';
import { invalid } from '../errors.ts';

/** Newest first. */
const VERSIONS = [
  '1.36.2-gke.1346000',
  '1.35.6-gke.1250000',
  '1.35.5-gke.1241004',
  '1.34.9-gke.1131000',
  '1.34.8-gke.1278000',
  '1.33.12-gke.1165000',
  '1.33.11-gke.1197000',
  '1.32.13-gke.1492000',
  '1.31.14-gke.1942000',
  '1.30.14-gke.2558000',
];

/** The minor versions of each channel. A cluster that names no channel joins the first that has its version. */
const CHANNELS: Record<string, { oldest: number; newest: number; defaultMinor: number }> = {
  STABLE: { oldest: 33, newest: 34, defaultMinor: 33 },
  REGULAR: { oldest: 33, newest: 35, defaultMinor: 34 },
  RAPID: { oldest: 33, newest: 36, defaultMinor: 35 },
  EXTENDED: { oldest: 30, newest: 35, defaultMinor: 34 },
};
export const DEFAULT_CHANNEL = 'REGULAR';

export const IMAGE_TYPES = ['COS_CONTAINERD', 'UBUNTU_CONTAINERD', 'WINDOWS_LTSC_CONTAINERD', 'WINDOWS_SAC_CONTAINERD'];

export const minorOf = (version: string): number => Number(version.split('.')[1]);

export const compareVersions = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

function versionsIn(channel: string): string[] {
  const { oldest = 0, newest = Infinity } = CHANNELS[channel] ?? {};
  return VERSIONS.filter((version) => minorOf(version) >= oldest && minorOf(version) <= newest);
}

const defaultIn = (channel: string): string =>
  resolveVersion(`1.${(CHANNELS[channel] ?? CHANNELS[DEFAULT_CHANNEL])?.defaultMinor}`, 'Master');

/** Whether an alias such as `1.34` or `1.34.9` stands for this full version. */
export const fitsAlias = (version: string, alias: string): boolean => version.replace('-', '.').startsWith(`${alias}.`);

/** A full version of a supported minor is taken as it is: tests pin builds that no fixed list could hold. */
export function resolveVersion(asked: string, role: 'Master' | 'Node', channel = ''): string {
  if (asked === '' || asked === '-') return defaultIn(channel);
  const offered = versionsIn(channel);
  const listed = offered.find((version) => asked === 'latest' || fitsAlias(version, asked));
  if (listed) return listed;
  const isSupported = offered.some((version) => minorOf(version) === minorOf(asked));
  if (isSupported && /^1\.\d+\.\d+-gke\.\d+$/.test(asked)) return asked;
  throw invalid(`${role} version "${asked}" is unsupported.`);
}

/** A cluster that names a version and no channel joins the most mature channel that has it (recorded traffic). */
export const channelWith = (version: string): string =>
  Object.keys(CHANNELS).find((channel) => versionsIn(channel).some((v) => minorOf(v) === minorOf(version))) ?? '';

export const serverConfig = (): JsonObject => ({
  defaultClusterVersion: defaultIn(DEFAULT_CHANNEL),
  validMasterVersions: VERSIONS,
  validNodeVersions: VERSIONS,
  defaultImageType: 'COS_CONTAINERD',
  validImageTypes: IMAGE_TYPES,
  channels: Object.keys(CHANNELS).map((channel) => ({
    channel,
    defaultVersion: defaultIn(channel),
    upgradeTargetVersion: defaultIn(channel),
    validVersions: versionsIn(channel),
  })),
});
