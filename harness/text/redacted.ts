// Stand-ins for secrets. Each has the form of what it replaces, so that a provider still parses it.
import { isUtf8 } from 'node:buffer';
import { isLarge } from './large.ts';

export const REDACTED = 'tfvcr-redacted';
export const CALLER_EMAIL = 'tfvcr-caller@example.com';

/** A self-signed certificate whose private key was thrown away. */
const REDACTED_CERTIFICATE = `-----BEGIN CERTIFICATE-----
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

const jwtOf = (text: string): string =>
  ['{"alg":"none"}', `{"sub":"${text}"}`, REDACTED].map((part) => encode(part, 'base64url')).join('.');

/** From the range that is set aside for documentation. */
const REDACTED_ADDRESS = '192.0.2.1';

const isBase64 = (text: string): boolean => text.length % 4 === 0 && /^[A-Za-z0-9+/]+={0,2}$/.test(text);

/** A stand-in is its own stand-in, so scrubbing twice changes nothing. A `label` tells it from other stand-ins. */
export function standInFor(secret: string, label?: string): string {
  const text = label === undefined ? REDACTED : `${REDACTED}-${label}`;
  const pemLabel = /^\s*-----BEGIN ([A-Z ]+)-----/.exec(secret)?.[1];
  if (pemLabel === 'CERTIFICATE') return REDACTED_CERTIFICATE;
  if (pemLabel) return `-----BEGIN ${pemLabel}-----\n${encode(text)}\n-----END ${pemLabel}-----\n`;
  if (/^eyJ[\w-]+\.[\w-]+\.[\w-]*$/.test(secret)) return jwtOf(text);
  if (/^[^\s@]+@[^\s@]+\.[a-z]+$/i.test(secret)) return label === undefined ? CALLER_EMAIL : `${text}@example.com`;
  if (secret.startsWith('{')) return `{"redacted":"${text}"}`;
  if (label !== undefined && /^\d+(\.\d+){3}$/.test(secret)) return REDACTED_ADDRESS;
  const scheme = /^[a-z][a-z\d+]*:\/\//.exec(secret)?.[0];
  if (label !== undefined && scheme) return `${scheme}${text}.example.com`;
  if (!isBase64(secret)) return text;
  const bytes = Buffer.from(secret, 'base64');
  return encode(isUtf8(bytes) ? standInFor(bytes.toString(), label) : text);
}

const LABEL = new RegExp(`${REDACTED}(?:-([\\w-]+))?`);
const MOST_BASE64_LAYERS = 3;

function labelAnywhereIn(text: string, layers: number): string | undefined {
  const found = LABEL.exec(text);
  if (found || layers === 0) return found ? (found[1] ?? '') : undefined;
  const encoded = /^-----BEGIN.*\n(.*)|^eyJ[\w-]+\.([\w-]+)/.exec(text)?.slice(1).join('') ?? text;
  return labelAnywhereIn(Buffer.from(encoded, 'base64').toString(), layers - 1);
}

/** The label of a text that is a stand-in and nothing else; '' for one without a label. Undefined for any other text. */
export function labelOfStandIn(text: string): string | undefined {
  if (isLarge(text)) return undefined;
  if (text === standInFor(text) || text === REDACTED_ADDRESS) return '';
  const label = labelAnywhereIn(text, MOST_BASE64_LAYERS);
  return label && text === standInFor(text, label) ? label : undefined;
}

/** A header of such a name is never stored, whatever its value. */
export const MAY_HOLD_A_SECRET = /authorization|-auth\b|cookie|token|key$|secret|passw|credential|session|signature/;
