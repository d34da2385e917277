// Answers a call that comes again with what the provider said the first time.
import { createHash } from 'node:crypto';
import type { ClientHttp2Session, ServerHttp2Stream } from 'node:http2';
import { isLarge } from '../../text/large.ts';
import { call, isOk, readRequest, reply } from './grpc.ts';

/** It also holds the calls that are under way, since the two plans after an apply ask at the same time. */
export type Memory = Map<string, ReturnType<typeof call>>;

/** `configuration` is the request by which the caller has configured the provider. A failure is not remembered. */
export async function serveOnce(
  memory: Memory,
  provider: ClientHttp2Session,
  stream: ServerHttp2Stream,
  path: string,
  configuration: Buffer | undefined,
): Promise<{ wasLarge: boolean }> {
  const request = await readRequest(stream);
  const key = createHash('sha256')
    .update(path)
    .update(configuration ?? '')
    .update(request)
    .digest('hex');
  const asking = memory.get(key) ?? call(provider, path, request);
  memory.set(key, asking);
  const answer = await asking.catch(() => undefined);
  if (answer === undefined || !isOk(answer.status) || isLarge(answer.message)) memory.delete(key);
  if (answer) reply(stream, answer.status, answer.message);
  else stream.destroy();
  return { wasLarge: isLarge(request) };
}
