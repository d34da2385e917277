// How to read the traffic of a Kubernetes API server, and the form in which a cassette holds it.
import { TestFailure } from '../../model/errors.ts';
import { describeRequest, type HttpRequest, type HttpResponse, isSuccess } from '../../model/exchange.ts';
import type { TrafficRules, Translation } from '../../model/traffic.ts';
import { type Json, jsonAt, parseJson, stringAt } from '../../text/json.ts';
import { plainUrlOf, restTraffic } from '../rest.ts';
import { isAboutSecrets } from './addresses.ts';
import { PROTOBUF_TYPE, readObject } from './protobuf.ts';
import { valuesIn, withValuesBack, withValuesNamed } from './secrets.ts';

/** A POST that only asks what the caller is, or may do. */
const SELF_REVIEW = /\/selfsubject\w*reviews$/;

const isRead = (request: HttpRequest): boolean =>
  restTraffic.isRead(request) ||
  SELF_REVIEW.test(plainUrlOf(request)) ||
  new URL(request.url).searchParams.get('dryRun') === 'All';

/** The schema of an API, which has megabytes, is asked for by its hash. */
const isForSchema = ({ url }: HttpRequest): boolean => new URL(url).searchParams.has('hash');

/** Two thirds of a schema are prose that no provider reads, and that takes seconds to scrub. */
const withoutProse = (schema: Json): Json =>
  JSON.parse(
    JSON.stringify(schema, (key, value) => (key === 'description' && typeof value === 'string' ? undefined : value)),
  );

const objectIn = ({ body }: HttpRequest): Json | undefined => readObject(body) ?? parseJson(body);

const withJson = <Message extends HttpRequest | HttpResponse>(message: Message, json: Json): Message => ({
  ...message,
  body: Buffer.from(JSON.stringify(json)),
});

function forUpstream(request: HttpRequest): HttpRequest {
  const query = new URL(request.url).searchParams;
  if (['watch', 'follow'].some((name) => /^(true|1)$/.test(query.get(name) ?? ''))) {
    const advice = 'Helm watches for a hook to end, so set disable_webhooks = true.';
    const cause = `${describeRequest(request)} asks for a stream of changes, which tfvcr can neither record nor replay`;
    throw new TestFailure('refused', `${cause}. ${advice}`);
  }
  if (isAboutSecrets(request) && request.body.length > 0 && objectIn(request) === undefined) {
    throw new TestFailure(
      'refused',
      `${describeRequest(request)} has a Secret that tfvcr cannot read, and so cannot scrub`,
    );
  }
  // A client reads whichever of the two it gets.
  const accept = request.headers.accept?.replaceAll(PROTOBUF_TYPE, 'application/json');
  return accept === undefined ? request : { ...request, headers: { ...request.headers, accept } };
}

function readableRequest(request: HttpRequest): HttpRequest {
  const object = objectIn(request);
  if (object === undefined) return request;
  if (isAboutSecrets(request)) return withJson(request, withValuesNamed(object));
  // JSON stays as it is, since reading it may round a long number.
  return request.headers['content-type'] === PROTOBUF_TYPE ? withJson(request, object) : request;
}

const translation: Translation = {
  forUpstream,
  readableRequest,
  readableResponse({ request, response }) {
    const json = isAboutSecrets(request) || isForSchema(request) ? parseJson(response.body) : undefined;
    if (json === undefined) return response;
    return withJson(response, isAboutSecrets(request) ? withValuesNamed(json) : withoutProse(json));
  },
  // Helm reads its releases back, so a replay must give each Secret the values that the provider last sent for it.
  forProvider({ request, response }, memory) {
    const answer = isAboutSecrets(request) ? parseJson(response.body) : undefined;
    if (answer === undefined || !isSuccess(response)) return response;
    const placeOf = (secret: Json, key: string): string => {
      const [namespace, name] = ['namespace', 'name'].map((field) => stringAt(secret, 'metadata', field));
      return [new URL(request.url).host, namespace, name, key].join('/');
    };
    const sent = new Map(valuesIn(parseJson(request.body)).map(([key, value]) => [placeOf(answer, key), value]));
    for (const [place, value] of isRead(request) ? [] : sent) memory.set(place, value);
    const sentValueOf = (secret: Json, key: string): string | undefined =>
      sent.get(placeOf(secret, key)) ?? memory.get(placeOf(secret, key));
    return withJson(response, withValuesBack(answer, sentValueOf));
  },
};

export const kubernetesTraffic: TrafficRules = {
  ...restTraffic,
  isRead,
  isTransient: (exchange) =>
    restTraffic.isTransient(exchange) ||
    (isRead(exchange.request) &&
      jsonAt(parseJson(exchange.response.body), 'metadata', 'deletionTimestamp') !== undefined),
  isConstant: isForSchema,
  resourceOf(request) {
    const name = request.method === 'POST' ? stringAt(objectIn(request), 'metadata', 'name') : undefined;
    return name === undefined ? plainUrlOf(request) : `${plainUrlOf(request)}/${name}`;
  },
  translation,
};
