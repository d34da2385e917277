// The rough emulator on loopback, which lets each run's fault strike once its request has come.
import { createServer } from 'node:http';
import { createEmulator } from '../../harness/emulator/emulator.ts';
import { errorResponse, type HttpResponse, isSuccess } from '../../harness/model/exchange.ts';
import { answer, listenOnLoopback } from '../../harness/proxy/serve.ts';
import type { Fault, Strike } from './kinds.ts';

export const PROJECT = 'acme-fault-ci';
export const CLIENT_KEY = Buffer.from('made-up client key of a cluster').toString('base64');

export interface Run {
  /** Of its test, and in the names of its resources. */
  name: string;
  fault: Fault;
  /** How many suitable requests pass before the fault strikes. */
  requestsToPass: number;
  hasStruck?: boolean;
}

export interface FaultyCloud {
  url: string;
  /** Ends all faults but the emulator's own. */
  mend(): void;
  hasClusterOf(run: Run): Promise<boolean>;
  close(): Promise<void>;
}

function withClientKey(response: HttpResponse): HttpResponse {
  const body = String(response.body).replaceAll('"masterAuth":{', `$&"clientKey":"${CLIENT_KEY}",`);
  return { ...response, body: Buffer.from(body) };
}

function isDue(run: Run, { request }: Strike): boolean {
  if (request.url.includes('/userinfo') || run.fault.suits?.(request) === false) return false;
  if (run.hasStruck) return run.fault.lasts === true;
  run.requestsToPass -= 1;
  run.hasStruck = run.requestsToPass < 0;
  return run.hasStruck;
}

/** The runs must follow one another, since a poll does not say whose it is. */
export async function startFaultyCloud(runs: readonly Run[], seed: string, kill: Strike['kill']): Promise<FaultyCloud> {
  const emulator = createEmulator({ rough: seed });
  let current: Run | undefined;
  let isMended = false;
  const server = createServer((incoming, out) =>
    answer(incoming, out, `https://${incoming.headers.host}${incoming.url}`, async (request) => {
      current = runs.find(({ name }) => `${request.url} ${request.body}`.includes(`-${name}-`)) ?? current;
      const strike: Strike = {
        request,
        kill,
        forward: async (sent = request) => withClientKey(await emulator(sent)),
        reset() {
          incoming.socket.resetAndDestroy();
          return errorResponse(500, 'never seen');
        },
      };
      return !isMended && current && isDue(current, strike) ? current.fault.strike(strike) : strike.forward();
    }),
  );

  async function hasClusterOf(run: Run): Promise<boolean> {
    const url = `https://container.googleapis.com/v1/projects/${PROJECT}/locations/-/clusters`;
    const clusters = await emulator({ method: 'GET', url, headers: {}, body: Buffer.alloc(0) });
    return isSuccess(clusters) ? clusters.body.includes(`-${run.name}-`) : hasClusterOf(run);
  }
  function mend(): void {
    isMended = true;
  }
  return { ...(await listenOnLoopback(server, 0)), mend, hasClusterOf };
}
