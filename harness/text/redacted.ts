// Stand-ins for secrets. Each has the form of what it replaces, so that a provider still parses it.
import { isUtf8 } from 'node:buffer';

export const REDACTED = 'tfvcr-redacted';
export const CALLER_EMAIL = 'tfvcr-caller@example.com';

/** A self-signed certificate whose private key was thrown away. */
export const REDACTED_CERTIFICATE = `-----BEGIN CERTIFICATE-----
MIIBiDCCAS+gAwIBAgIUISLFdegbg3vys0ZEjqIOGaMrahkwCgYIKoZIzj0EAwIw
GTEXMBUGA1UEAwwOdGZ2Y3ItcmVkYWN0ZWQwIBcNMjYxMjI1MTEyMzM5WhgPMjEy
NjEyMDExMTIzMzlaMBkxFzAVBgNVBAMMDnRmdmNyLXJlZGFjdGVkMFkwEwYHKoZI
zj0CAQYIKoZIzj0DAQcDQgAE54TyTmCwR48s2FZyh8EQhTtS08s+xEIvdgA7heda
Tbanf6xfHNq/uoyi7O5BVGg8xteATqIE6wiR4Ztr8FEYjaNTMFEwHQYDVR0OBBYE
FJMVSmvqAvr5b1zvxYdM19dBTh0+MB8GA1UdIwQYMBaAFJMVSmvqAvr5b1zvxYdM
19dBTh0+MA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDRwAwRAIgF+KYQQl+
tMaPhZvXUIWvLVMq7Y7WWm2ABwmeBdSQXFgCIHwZh/Nq0c0wKvpRBuUnDI3AnfV1
lU+5MjBkOEVnVnGO
-----END CERTIFICATE-----
`;

const encode = (text: string, encoding: BufferEncoding = 'base64'): string => Buffer.from(text).toString(encoding);

const REDACTED_JWT = ['{"alg":"none"}', `{"sub":"${REDACTED}"}`, REDACTED]
  .map((part) => encode(part, 'base64url'))
  .join('.');

/** A stand-in is its own stand-in, so scrubbing twice changes nothing. */
export function standInFor(secret: string): string {
  const pemLabel = /^\s*-----BEGIN ([A-Z ]+)-----/.exec(secret)?.[1];
  if (pemLabel === 'CERTIFICATE') return REDACTED_CERTIFICATE;
  if (pemLabel) return `-----BEGIN ${pemLabel}-----\n${encode(REDACTED)}\n-----END ${pemLabel}-----\n`;
  if (/^eyJ[\w-]+\.[\w-]+\.[\w-]*$/.test(secret)) return REDACTED_JWT;
  if (/^[^\s@]+@[^\s@]+\.[a-z]+$/i.test(secret)) return CALLER_EMAIL;
  if (secret.startsWith('{')) return `{"redacted":"${REDACTED}"}`;
  const isBase64 = secret.length % 4 === 0 && /^[A-Za-z0-9+/]+={0,2}$/.test(secret);
  if (isBase64) {
    const bytes = Buffer.from(secret, 'base64');
    return encode(isUtf8(bytes) ? standInFor(bytes.toString()) : REDACTED);
  }
  return REDACTED;
}
