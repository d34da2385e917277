// What is inside the emulator's clusters: each gets a real API server when a request first comes for it.
import { messageOf } from '../../model/errors.ts';
import { asOwnError, type HttpRequest, type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import type { ApiServer, EmulatorOptions } from '../options.ts';
import { withControllers } from './controllers.ts';

/** A Kubernetes client shows the message of a Status, and tfvcr looks for that of an `error`. */
function refusal(message: string): HttpResponse {
  const status = { kind: 'Status', apiVersion: 'v1', status: 'Failure', code: 400, message };
  return asOwnError(jsonResponse(400, { ...status, error: { message } }));
}

export class ApiServers {
  readonly #start: EmulatorOptions['startApiServer'];
  /** By cluster. */
  readonly #servers = new Map<string, Promise<ApiServer>>();

  constructor(start: EmulatorOptions['startApiServer']) {
    this.#start = start;
  }

  async answer(cluster: string, request: HttpRequest): Promise<HttpResponse> {
    if (this.#start === undefined) return refusal('This tfvcr emulator has no Kubernetes API server.');
    const server = this.#servers.get(cluster) ?? this.#start().then(withControllers);
    this.#servers.set(cluster, server);
    try {
      return await (await server).send(request);
    } catch (error) {
      return refusal(`The tfvcr emulator has no Kubernetes API server for this cluster. ${messageOf(error)}`);
    }
  }

  async stopAllBut(clusters: readonly string[]): Promise<void> {
    for (const [cluster, starting] of this.#servers) {
      if (clusters.includes(cluster)) continue;
      this.#servers.delete(cluster);
      const server = await starting.catch(() => undefined);
      await server?.stop();
    }
  }
}
