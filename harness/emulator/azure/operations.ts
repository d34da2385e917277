// Asynchronous operations. Polls move them on, never the clock.
import { randomUUID } from 'node:crypto';
import { type Headers, type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import { ArmError, type Call, emptyResponse } from './arm.ts';
import { ByName, type Resource } from './state.ts';

interface Operation {
  name: string;
  status: 'InProgress' | 'Succeeded' | 'Canceled';
  startTime: string;
  endTime?: string;
  pollsLeft: number;
  resource: Resource;
  finish(): void;
}

export class Operations {
  readonly #polls: number;
  readonly #byName = new Map<string, Operation>();
  readonly #latestByResource = new ByName<Operation>();

  constructor(polls: number) {
    this.#polls = polls;
  }

  /** Starts the operation of a create or an update, and returns the header that says where to poll it. */
  write(call: Call, resource: Resource, state: 'Creating' | 'Updating'): Headers {
    resource.provisioningState = state;
    return { 'azure-asyncoperation': this.#start(call, resource) };
  }

  /** Starts a deletion, which cancels any running operation on the resource. `finish` removes the resource. */
  remove(call: Call, resource: Resource | undefined, finish: () => void): HttpResponse {
    if (!resource) return emptyResponse(204);
    resource.provisioningState = 'Deleting';
    const url = this.#start(call, resource, finish);
    const location = url.replace('/operations/', '/operationresults/');
    return { ...emptyResponse(202), headers: { 'azure-asyncoperation': url, location } };
  }

  /** A read of the resource is a poll too: that is how the azurerm provider waits for a deletion. */
  pollResource(id: string): void {
    const operation = this.#latestByResource.get(id);
    if (operation) advance(operation);
  }

  status(name: string): HttpResponse {
    const { status, startTime, endTime } = this.#poll(name);
    return jsonResponse(200, { name, status, startTime, endTime });
  }

  result(name: string): HttpResponse {
    return emptyResponse(this.#poll(name).status === 'InProgress' ? 202 : 204);
  }

  #poll(name: string): Operation {
    const operation = this.#byName.get(name);
    if (!operation) throw new ArmError(404, 'NotFound', `Operation '${name}' could not be found.`);
    advance(operation);
    return operation;
  }

  #start({ url, subscription }: Call, resource: Resource, finish = () => {}): string {
    const earlier = this.#latestByResource.get(resource.id);
    if (earlier?.status === 'InProgress') end(earlier, 'Canceled');
    const name = randomUUID();
    const startTime = new Date().toISOString();
    const operation: Operation = { name, status: 'InProgress', startTime, pollsLeft: this.#polls, resource, finish };
    this.#byName.set(name, operation);
    this.#latestByResource.set(resource.id, operation);
    const scope = `/subscriptions/${subscription.id}/providers/Microsoft.ContainerService/locations/${resource.location}`;
    return `${url.origin}${scope}/operations/${name}?api-version=2016-03-30`;
  }
}

function advance(operation: Operation): void {
  if (operation.status !== 'InProgress') return;
  operation.pollsLeft -= 1;
  if (operation.pollsLeft > 0) return;
  end(operation, 'Succeeded');
  operation.resource.provisioningState = 'Succeeded';
  operation.finish();
}

function end(operation: Operation, status: Operation['status']): void {
  operation.status = status;
  operation.endTime = new Date().toISOString();
}

export function requireIdle(...resources: (Resource | undefined)[]): void {
  const busy = resources.find((resource) => resource && resource.provisioningState !== 'Succeeded');
  if (!busy) return;
  throw new ArmError(
    409,
    'OperationNotAllowed',
    `Operation is not allowed: Another operation (${busy.name} - ${busy.provisioningState}) is in progress.`,
  );
}
