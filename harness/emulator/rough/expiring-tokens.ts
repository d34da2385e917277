// Google's OAuth and STS token endpoints, with tokens that expire within a test. Any credentials get a token.
import { type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import { hexOf } from '../google/ids.ts';
import { type Habit, pathOf } from './habit.ts';

const OAUTH_PATH = '/token';
const STS_PATH = '/v1/token';

function unauthenticated(): HttpResponse {
  const error = {
    code: 401,
    message: 'Request had invalid authentication credentials. The access token has expired.',
    status: 'UNAUTHENTICATED',
    details: [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'ACCESS_TOKEN_EXPIRED' }],
  };
  return jsonResponse(401, { error }, { 'www-authenticate': 'Bearer error="invalid_token"' });
}

export const expiringTokens: Habit = (next, dice, clock) => {
  const expiryOf = new Map<string, number>();

  function issueToken(path: string): HttpResponse {
    // golang/oauth2 renews a token 10 s before it expires, so a client uses one of these for 10 to 20 s.
    const seconds = dice.between(20, 30);
    const token = `ya29.${hexOf([expiryOf.size, dice.between(0, 2 ** 32)], 64)}`;
    expiryOf.set(token, clock() + seconds * 1000);
    const type = path === STS_PATH ? { issued_token_type: 'urn:ietf:params:oauth:token-type:access_token' } : {};
    return jsonResponse(200, { access_token: token, token_type: 'Bearer', expires_in: seconds, ...type });
  }

  return async (request) => {
    const path = pathOf(request);
    if (request.method === 'POST' && [OAUTH_PATH, STS_PATH].includes(path)) return issueToken(path);
    const expiry = expiryOf.get(request.headers.authorization?.replace(/^Bearer +/i, '') ?? '');
    return expiry !== undefined && clock() >= expiry ? unauthenticated() : next(request);
  };
};
