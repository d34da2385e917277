// What every Azure Resource Manager call shares: its parts, its errors and the checking of its body.
import type { z } from 'zod';
import type { HttpRequest, HttpResponse } from '../../model/exchange.ts';
import { parseJson } from '../../text/json.ts';
import type { Operations } from './operations.ts';
import type { Subscription } from './state.ts';

export interface Call {
  request: HttpRequest;
  url: URL;
  subscription: Subscription;
  operations: Operations;
  /** The names in the request's path. One that the path lacks is ''. */
  names: { group: string; cluster: string; child: string };
}

export type Answer = (call: Call) => HttpResponse;

export class ArmError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export const NOT_MODELLED = 'NotModelled';

/** The provider does not retry a 400, and cannot take it for a resource that is gone. */
export const notModelled = (what: string): ArmError =>
  new ArmError(400, NOT_MODELLED, `The tfvcr emulator does not model ${what}.`);

export const invalidParameter = (message: string): ArmError => new ArmError(400, 'InvalidParameter', message);

export const emptyResponse = (status: number): HttpResponse => ({ status, headers: {}, body: Buffer.alloc(0) });

export function readBody<T>({ request }: Call, schema: z.ZodType<T>): T {
  const json = parseJson(request.body);
  if (json === undefined) throw new ArmError(400, 'InvalidRequestContent', 'The request content is not JSON.');
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  throw invalidParameter(
    error.issues.map(({ path, message }) => `The value of '${path.join('.')}' is invalid. ${message}.`).join(' '),
  );
}

/** Turns a display name such as `West US 2` into `westus2`. */
export const locationName = (location: string): string => location.toLowerCase().replaceAll(' ', '');
