// The errors after which a client should ask again, in the shape of the cloud that was asked.
import { type HttpRequest, type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import { isAzureRequest } from '../azure/azure.ts';

export interface TransientError {
  code: number;
  googleStatus: string;
  azureCode: string;
  message: string;
}

const RATE_LIMITED: TransientError = {
  code: 429,
  googleStatus: 'RESOURCE_EXHAUSTED',
  azureCode: 'TooManyRequests',
  message: 'Too many requests. Try again later.',
};

export const UNAVAILABLE: TransientError = {
  code: 503,
  googleStatus: 'UNAVAILABLE',
  azureCode: 'ServiceUnavailable',
  message: 'The service is currently unavailable.',
};

export const TRANSIENT_ERRORS: TransientError[] = [
  RATE_LIMITED,
  { code: 500, googleStatus: 'INTERNAL', azureCode: 'InternalServerError', message: 'Internal error encountered.' },
  { code: 502, googleStatus: 'UNAVAILABLE', azureCode: 'BadGateway', message: 'Bad gateway.' },
  UNAVAILABLE,
];

/** By this detail the provider tells a rate limit, which it retries, from a quota of resources. */
const RATE_LIMIT_DETAIL = { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'RATE_LIMIT_EXCEEDED' };

export function transientResponse(request: HttpRequest, error: TransientError): HttpResponse {
  const { code, googleStatus, azureCode, message } = error;
  if (isAzureRequest(request)) {
    return jsonResponse(code, { error: { code: azureCode, message } }, { 'retry-after': '1' });
  }
  const details = error === RATE_LIMITED ? [RATE_LIMIT_DETAIL] : undefined;
  return jsonResponse(code, { error: { code, message, status: googleStatus, details } });
}
