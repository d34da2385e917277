// The switches of the emulator.
import type { Handler } from '../model/exchange.ts';

/** A Kubernetes API server that takes every request as its administrator's. */
export interface ApiServer {
  send: Handler;
  stop(): Promise<void>;
}

export interface EmulatorOptions {
  /** How many polls it takes for an operation to be done. The default is 1. */
  operationPolls?: number;
  /** False refuses the features that Google opens to listed projects only. The default is true. */
  allowlisted?: boolean;
  /** False fails the creation of nodes that have GPUs. The default is true. */
  gpuQuota?: boolean;
  /** A seed, with which the emulator has the habits and chance faults of a real cloud. By default it has none. */
  rough?: string;
  /** Without it, nothing inside a cluster can be asked for. */
  startApiServer?(): Promise<ApiServer>;
}
