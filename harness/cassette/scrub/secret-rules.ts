// What counts as a secret: the kinds that look the same everywhere, each cloud's own, and the user's.
import type { SecretRules } from '../../model/cloud.ts';
import type { ScrubRule } from '../../model/config.ts';
import { REDACTED, standInFor } from '../../text/redacted.ts';
import type { PatternRule } from './replacer.ts';

export interface FieldRule {
  keys: readonly string[];
  replace(value: string): string;
}

export interface Rules {
  fields: readonly FieldRule[];
  patterns: readonly PatternRule[];
  identifiers: SecretRules['identifiers'];
  encodedIn: Required<SecretRules>['encodedIn'];
}

const COMMON_FIELDS = [
  'access_token',
  'accessToken',
  'refresh_token',
  'refreshToken',
  'id_token',
  'idToken',
  'client_secret',
  'clientSecret',
  'private_key',
  'privateKey',
  'password',
  'kubeconfig',
];

const COMMON_PATTERNS = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]+-----END [A-Z ]{0,20}PRIVATE KEY-----\n?/,
  /\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
  /(?<=\bBearer )[\w.~+/=-]{16,}/,
  // Signed URLs, and credentials in a query or a form.
  /(?<=(?:[?&]|\\u0026)(?:x-(?:goog|amz)-(?:signature|credential|security-token)|signature|sig|googleaccessid|access_token|client_secret|api_?key)=)[^&\s"'\\]+/i,
  // A kubeconfig.
  /(?<=\b(?:client-key-data|client-certificate-data|token): )[\w.+/=-]{16,}/,
];

/** A stand-in that tells which rule made it, so that replay can give a config's own value back. */
export function labelledStandIn(label: string, secret: string): string {
  const standIn = standInFor(secret);
  return standIn === REDACTED ? `${REDACTED}-${label}` : standIn;
}

function fieldRule(path: string, replace?: (value: string) => string): FieldRule {
  const keys = path.split('.');
  return { keys, replace: replace ?? ((value) => labelledStandIn(keys.at(-1) ?? '', value)) };
}

function patternRule(pattern: RegExp, replace: (match: string) => string): PatternRule {
  return { pattern: new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, '')}g`), replace };
}

export function compileRules(clouds: readonly SecretRules[], user: readonly ScrubRule[] = []): Rules {
  const fields: FieldRule[] = [];
  const patterns: PatternRule[] = [];
  user.forEach((rule, index) => {
    const { replacement } = rule;
    if ('field' in rule) fields.push(fieldRule(rule.field, replacement === undefined ? undefined : () => replacement));
    if ('pattern' in rule) {
      patterns.push(patternRule(rule.pattern, (match) => replacement ?? labelledStandIn(String(index + 1), match)));
    }
  });
  for (const cloud of clouds) {
    fields.push(...cloud.fields.map(({ path, replace }) => fieldRule(path, replace)));
    for (const { pattern, replacement } of cloud.patterns) {
      patterns.push(patternRule(pattern, (match) => replacement ?? standInFor(match)));
    }
  }
  fields.push(...COMMON_FIELDS.map((path) => fieldRule(path)));
  patterns.push(...COMMON_PATTERNS.map((pattern) => patternRule(pattern, standInFor)));
  return {
    fields,
    patterns,
    identifiers: clouds.flatMap(({ identifiers }) => identifiers),
    encodedIn: (message) => clouds.flatMap((cloud) => cloud.encodedIn?.(message) ?? []),
  };
}

export const ruleForField = ({ fields }: Rules, path: readonly string[]): FieldRule | undefined =>
  fields.find(({ keys }) => keys.every((key, index) => (path.at(index - keys.length) ?? '') === key));
