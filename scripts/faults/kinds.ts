// What can go wrong in a recording. Each run meets one of these, on top of the rough emulator's own habits.
import { setTimeout as sleep } from 'node:timers/promises';
import { errorResponse, type HttpRequest, type HttpResponse, jsonResponse } from '../../harness/model/exchange.ts';

export interface Strike {
  request: HttpRequest;
  forward(request?: HttpRequest): Promise<HttpResponse>;
  /** Resets the connection in place of an answer. */
  reset(): HttpResponse;
  kill(signal: NodeJS.Signals): void;
}

export interface Fault {
  name: string;
  /** The requests that it can strike. The default is all. */
  suits?(request: HttpRequest): boolean;
  /** It strikes one of the first so many of them. */
  within: number;
  /** It goes on striking until the test ends. */
  lasts?: boolean;
  /** The verdict that the test must get, where only one is right. */
  verdict?: 'passed' | 'failed';
  timeoutSeconds?: number;
  strike(strike: Strike): Promise<HttpResponse> | HttpResponse;
}

const BUSY = {
  code: 400,
  message: 'Cluster is running incompatible operation.',
  errors: [{ reason: 'failedPrecondition' }],
  status: 'FAILED_PRECONDITION',
};

const page = (status: number): HttpResponse => ({
  status,
  headers: { 'content-type': 'text/html' },
  body: Buffer.from('<html><body>Proxy error</body></html>'),
});
const NO_GZIP = { status: 200, headers: { 'content-encoding': 'gzip' }, body: Buffer.from('plain') };

const isCreate = ({ method }: HttpRequest): boolean => method === 'POST';
const isDelete = ({ method }: HttpRequest): boolean => method === 'DELETE';
const isPoll = ({ url }: HttpRequest): boolean => url.includes('/operations/');
const isOfPool = ({ method, url }: HttpRequest): boolean => method !== 'GET' && url.includes('/nodePools');

/** A test makes a cluster and a pool, with about this many requests. */
const ANY = { within: 16 };
const A_CREATE = { suits: isCreate, within: 2 };
const A_DELETE = { suits: isDelete, within: 2 };

/** The request takes effect, and gets this answer. */
const doneBut = (answer: HttpResponse) => async (strike: Strike) => {
  await strike.forward();
  return answer;
};

/** GKE gives the cause twice, and the provider reads only `statusMessage`. */
async function failOperation({ forward }: Strike): Promise<HttpResponse> {
  const operation = JSON.parse(String((await forward()).body)) as object;
  const message = 'out of stock';
  return jsonResponse(200, { ...operation, status: 'DONE', statusMessage: message, error: { code: 8, message } });
}

export const FAULTS: readonly Fault[] = [
  { name: '429', ...ANY, verdict: 'passed', strike: () => errorResponse(429, 'Slow down') },
  { name: '503', ...ANY, verdict: 'passed', strike: () => errorResponse(503, 'Unavailable') },
  { name: 'reset', ...ANY, verdict: 'passed', strike: ({ reset }) => reset() },
  { name: 'busy', suits: isOfPool, within: 2, verdict: 'passed', strike: () => jsonResponse(400, { error: BUSY }) },
  { name: 'reset after a create', ...A_CREATE, strike: ({ forward, reset }) => forward().then(reset) },
  { name: 'reset after a delete', ...A_DELETE, strike: ({ forward, reset }) => forward().then(reset) },
  { name: '408 after a create', ...A_CREATE, strike: doneBut(page(408)) },
  { name: '499 after a create', ...A_CREATE, strike: doneBut(errorResponse(499, 'Cancelled')) },
  { name: '504 after a create', ...A_CREATE, strike: doneBut(page(504)) },
  { name: 'a page after a create', ...A_CREATE, strike: doneBut(page(200)) },
  { name: 'bad gzip after a create', ...A_CREATE, strike: doneBut(NO_GZIP) },
  { name: "a gateway's 404", ...ANY, strike: () => page(404) },
  { name: "a gateway's 404 to every delete", ...A_DELETE, lasts: true, strike: () => page(404) },
  { name: 'a failed operation', suits: isPoll, within: 4, strike: failOperation },
  {
    name: 'a refusal that repeats the request',
    ...A_CREATE,
    verdict: 'failed',
    strike: ({ request }) => errorResponse(403, `No quota for ${request.headers.authorization}: ${request.body}`),
  },
  { name: 'every delete refused', ...A_DELETE, lasts: true, verdict: 'failed', strike: () => errorResponse(403, 'No') },
  {
    name: 'a field ignored',
    suits: ({ body }) => body.includes('"diskSizeGb":50'),
    within: 1,
    lasts: true,
    verdict: 'failed',
    strike: ({ request, forward }) =>
      forward({ ...request, body: Buffer.from(String(request.body).replace('"diskSizeGb":50', '"diskSizeGb":100')) }),
  },
  {
    name: 'a time-out',
    ...A_CREATE,
    verdict: 'failed',
    timeoutSeconds: 20,
    strike: ({ forward }) => sleep(21_000).then(() => forward()),
  },
];

/** These end the process, so each needs one of its own. */
export const SIGNALS: readonly Fault[] = (['SIGINT', 'SIGTERM', 'SIGKILL'] as const).map((signal) => ({
  name: signal,
  ...ANY,
  strike({ kill, forward }) {
    kill(signal);
    return forward();
  },
}));
