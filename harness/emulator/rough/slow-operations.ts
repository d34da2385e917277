// Some operations of GKE, Compute and AKS take more polls. The first polls are answered here, as "still running".
import { type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import { lastSegment } from '../../text/paths.ts';
import { textAt } from '../google/fields.ts';
import { type Habit, messageIn, pathOf, withFields } from './habit.ts';

/** A provider waits up to 10 s between polls, so a larger share would make a test much longer. */
const SLOW_SHARE = 0.2;

interface Operation {
  name: string;
  /** The answer to the write that started the operation. */
  started: HttpResponse;
  /** The answer to a poll while it runs. */
  running: HttpResponse;
}

function operationStartedBy(response: HttpResponse): Operation | undefined {
  const azureUrl = response.headers['azure-asyncoperation'];
  if (azureUrl) {
    const name = lastSegment(new URL(azureUrl).pathname);
    const running = jsonResponse(200, { name, status: 'InProgress' }, { 'retry-after': '1' });
    return { name, started: response, running };
  }
  const message = messageIn(response);
  if (!message.operationType) return undefined;
  // The tame emulator answers a write to Compute with an operation that is done.
  const isCompute = message.kind === 'compute#operation';
  const running = isCompute ? withFields(response, { status: 'RUNNING', progress: 0 }) : response;
  return { name: textAt(message, 'name'), started: running, running };
}

export const slowOperations: Habit = (next, dice) => {
  const slow = new Map<string, { running: HttpResponse; pollsLeft: number }>();

  return async (request) => {
    if (request.method === 'GET') {
      const polled = slow.get(/\/operations\/([^/]+)$/.exec(pathOf(request))?.[1] ?? '');
      if (!polled?.pollsLeft) return next(request);
      polled.pollsLeft -= 1;
      return polled.running;
    }
    const response = await next(request);
    const operation = operationStartedBy(response);
    if (!operation || !dice.chance(SLOW_SHARE)) return response;
    slow.set(operation.name, { running: operation.running, pollsLeft: dice.between(1, 3) });
    return operation.started;
  };
};
