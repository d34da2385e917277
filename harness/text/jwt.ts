// JSON Web Tokens, written and read without any check of their signature.
import { type Json, type JsonObject, parseJson } from './json.ts';

export function encodeJwt(claims: JsonObject, signature: string): string {
  const encode = (part: JsonObject): string => Buffer.from(JSON.stringify(part)).toString('base64url');
  return `${encode({ typ: 'JWT', alg: 'none' })}.${encode(claims)}.${signature}`;
}

/** The claims of a token, or of the token in an `Authorization` header. Undefined where that is not a JWT. */
export const claimsOf = (token = ''): Json | undefined =>
  parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url'));
