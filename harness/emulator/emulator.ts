// The emulated clouds behind one handler, which tells them apart by the request's host and path.
import type { Handler } from '../model/exchange.ts';
import { createAzureEmulator, isAzureRequest } from './azure/azure.ts';
import { clusterAt } from './google/gke/endpoints.ts';
import { clusterName } from './google/gke/names.ts';
import { createGoogleEmulator } from './google/google.ts';
import { emptyCloud } from './google/state.ts';
import { ApiServers } from './kubernetes/clusters.ts';
import type { EmulatorOptions } from './options.ts';
import { roughen } from './rough/rough.ts';

export type { EmulatorOptions };

export interface Emulator extends Handler {
  /** Stops the API servers of the clusters that are left. */
  close(): Promise<void>;
}

/** A function of its own, so that whoever keeps it does not keep the cloud's state. */
const closerOf = (apiServers: ApiServers) => (): Promise<void> => apiServers.stopAllBut([]);

/** Returns a new, empty cloud that keeps its state in memory. */
export function createEmulator(options: EmulatorOptions = {}): Emulator {
  const cloud = emptyCloud(options);
  const google = createGoogleEmulator(cloud);
  const azure = createAzureEmulator(options);
  const tame: Handler = (request) => (isAzureRequest(request) ? azure(request) : google(request));
  const clouds = options.rough === undefined ? tame : roughen(tame, options.rough);
  const apiServers = new ApiServers(options.startApiServer);
  const answer: Handler = async (request) => {
    const cluster = clusterAt(cloud, new URL(request.url).hostname);
    if (cluster) return apiServers.answer(clusterName(cluster), request);
    const response = await clouds(request);
    await apiServers.stopAllBut([...cloud.clusters.keys()]);
    return response;
  };
  return Object.assign(answer, { close: closerOf(apiServers) });
}
