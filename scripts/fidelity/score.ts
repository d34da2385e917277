// Sends recorded calls to a server in their order, and compares what it answers with what GKE answered.
import type { Handler } from '../../harness/model/exchange.ts';
import { isJsonObject, type JsonObject, parseJson, stringAt } from '../../harness/text/json.ts';
import type { RecordedCall } from './cluster-calls.ts';
import { compareBodies, type FieldResult } from './compare.ts';

export interface CallResult {
  call: RecordedCall;
  /** The status that the server answered with. */
  status: number;
  /** Empty unless the call is a read that GKE answered. */
  fields: FieldResult[];
}

const OK = 200;

export const isSuccessfulRead = ({ method, status }: RecordedCall): boolean => method === 'GET' && status === OK;

async function send(server: Handler, method: string, url: string, json?: JsonObject) {
  const response = await server({ method, url, headers: {}, body: Buffer.from(json ? JSON.stringify(json) : '') });
  const body = parseJson(response.body);
  // A refusal has none of the fields of a resource.
  return { status: response.status, body: response.status === OK && isJsonObject(body) ? body : {} };
}

export async function scoreCalls(server: Handler, calls: RecordedCall[]): Promise<CallResult[]> {
  const results: CallResult[] = [];
  for (const call of calls) {
    const { status, body } = await send(server, call.method, call.url, call.requestBody);
    // Config Connector waited for each write to end. The emulator ends an operation at its first poll.
    const operationUrl = call.method === 'GET' ? undefined : stringAt(body, 'selfLink');
    if (operationUrl) await send(server, 'GET', operationUrl);
    const fields = isSuccessfulRead(call) ? compareBodies(call.responseBody ?? {}, body) : [];
    results.push({ call, status, fields });
  }
  return results;
}
