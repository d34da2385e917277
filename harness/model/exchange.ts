// One HTTP request and its answer, as every layer passes them on.

/** Names are lower case. No hop-by-hop header is among them, nor `host`, nor the length or compression of a body at hand. */
export type Headers = Record<string, string>;

export interface HttpRequest {
  method: string;
  /** Absolute, with the API's own host, and the path and query exactly as the client wrote them. */
  url: string;
  headers: Headers;
  body: Buffer;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  /** Whole and decompressed. */
  body: Buffer;
}

export interface Exchange {
  request: HttpRequest;
  response: HttpResponse;
}

export type Handler = (request: HttpRequest) => Promise<HttpResponse>;

export function jsonResponse(status: number, body: unknown, headers: Headers = {}): HttpResponse {
  return {
    status,
    headers: { 'content-type': 'application/json; charset=UTF-8', ...headers },
    body: Buffer.from(JSON.stringify(body)),
  };
}

export const isSuccess = ({ status }: HttpResponse): boolean => status >= 200 && status < 300;

/** An error in the shape that the clouds' SDKs show to the user. */
export const errorResponse = (status: number, message: string): HttpResponse =>
  jsonResponse(status, { error: { code: status, message } });

/** Marks an error that tfvcr made up because it could not do its job. It says nothing about the provider or the cloud. */
export const OWN_ERROR_HEADER = 'tfvcr-own-error';

export const asOwnError = (response: HttpResponse): HttpResponse => ({
  ...response,
  headers: { ...response.headers, [OWN_ERROR_HEADER]: 'true' },
});

/** Such as `POST /v1/projects/p/locations/l/clusters`. */
export const describeRequest = ({ method, url }: Pick<HttpRequest, 'method' | 'url'>): string =>
  `${method} ${new URL(url).pathname}`;
