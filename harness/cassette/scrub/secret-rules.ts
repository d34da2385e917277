// What counts as a secret: the kinds that look the same everywhere, each cloud's own, and the user's.
import type { SecretRules } from '../../model/cloud.ts';
import type { ScrubRule } from '../../model/config.ts';
import { labelOfStandIn, REDACTED, standInFor } from '../../text/redacted.ts';
import type { PatternRule } from './replacer.ts';

export interface FieldRule {
  keys: readonly string[];
  /** From the config. Its keys fit in any letter case, with or without `_`, and a change to its value does not count. */
  isUsers: boolean;
  replace(value: string): string;
}

/** Every pattern here has the flag `g`. */
export interface Rules {
  fields: readonly FieldRule[];
  patterns: readonly PatternRule[];
  identifiers: SecretRules['identifiers'];
  encodedIn: Required<SecretRules>['encodedIn'];
  /** The config's rules that have matched so far. */
  used: Set<ScrubRule>;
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
  // Headers such as `Proc-Type` may stand before the key.
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){1,20000}-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----\n?/,
  /\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
  /(?<=\bBearer )[\w.~+/=-]{16,}/,
  // Signed URLs, and credentials in a query or a form.
  /(?<=(?:[?&]|\\u0026)(?:x-(?:goog|amz)-(?:signature|credential|security-token)|signature|sig|googleaccessid|access_token|client_secret|api_?key)=)[^&\s"'\\]+/i,
  // The credentials in a kubeconfig.
  /(?<=\b(?:client-key-data|client-certificate-data|token): )[\w.+/=-]{16,}/,
];

/** A stand-in that tells which rule made it, so that replay can give a config's own value back. */
export function labelledStandIn(label: string, secret: string): string {
  const standIn = standInFor(secret);
  return standIn === REDACTED ? `${REDACTED}-${label}` : standIn;
}

function fieldRule(path: string, replace?: (value: string) => string): FieldRule {
  const lastKey = path.slice(path.lastIndexOf('.') + 1);
  return { keys: path.split('.'), isUsers: false, replace: replace ?? ((value) => labelledStandIn(lastKey, value)) };
}

/** A user may copy a path from a state or a mismatch, with its list indexes. */
const withoutIndexes = (path: string): string => path.replace(/^\$(?=\.)|\[[\d*]*\]|\.\d+(?=\.)/g, '');

/** The same pattern, but it finds every match wherever it stands. */
const everywhere = (pattern: RegExp): RegExp => new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, '')}g`);

/** Where two rules describe one value the first wins: the user's, then a cloud's, then a common one. */
export function compileRules(clouds: readonly SecretRules[], userRules: readonly ScrubRule[] = []): Rules {
  const fields: FieldRule[] = [];
  const patterns: PatternRule[] = [];
  const used = new Set<ScrubRule>();
  const addPattern = (pattern: RegExp, replace: PatternRule['replace']): void => {
    patterns.push({ pattern: everywhere(pattern), replace });
  };
  for (const [index, rule] of userRules.entries()) {
    const { replacement } = rule;
    const fixed = replacement === undefined ? undefined : () => replacement;
    const noting = (replace: PatternRule['replace']) => (value: string) => {
      used.add(rule);
      return replace(value);
    };
    if ('field' in rule) {
      const { keys, replace } = fieldRule(withoutIndexes(rule.field), fixed);
      fields.push({ keys, isUsers: true, replace: noting(replace) });
    }
    if ('pattern' in rule)
      addPattern(rule.pattern, noting(fixed ?? ((match) => labelledStandIn(String(index + 1), match))));
  }
  for (const cloud of clouds) {
    for (const { path, replace } of cloud.fields) fields.push(fieldRule(path, replace));
    for (const { pattern, replacement } of cloud.patterns)
      addPattern(pattern, (match) => replacement ?? standInFor(match));
  }
  for (const path of COMMON_FIELDS) fields.push(fieldRule(path));
  for (const pattern of COMMON_PATTERNS)
    addPattern(pattern, (match) => (labelOfStandIn(match) ? match : standInFor(match)));
  const identifiers = clouds.flatMap((cloud) => cloud.identifiers);
  return {
    fields,
    patterns,
    used,
    identifiers: identifiers.map(({ pattern, placeholder }) => ({ pattern: everywhere(pattern), placeholder })),
    encodedIn: (message) => clouds.flatMap((cloud) => cloud.encodedIn?.(message) ?? []),
  };
}

const loosely = (key: string): string => key.toLowerCase().replace(/[_-]/g, '');

/** Before its first key a path has an empty one, so that a rule such as `.secret` matches only at the top. */
function fits(path: readonly string[], { keys, isUsers }: FieldRule): boolean {
  return keys.every((key, index) => {
    const actual = path.at(index - keys.length) ?? '';
    return isUsers ? loosely(actual) === loosely(key) : key === '*' || actual === key;
  });
}

export const ruleForField = (path: readonly string[], { fields }: Rules): FieldRule | undefined =>
  fields.find((rule) => fits(path, rule));

/** The stand-in for a JSON string that its field makes a secret. Undefined for any other, and for an empty one. */
export const standInByField = (value: string, path: readonly string[], rules: Rules): string | undefined =>
  value === '' ? undefined : ruleForField(path, rules)?.replace(value);

/** A form's field, such as `User.Password`, is judged as the JSON path `user.password` would be, and as it is spelt. */
export function standInByFormField(value: string, name: string, rules: Rules): string | undefined {
  const path = name.split(/[.[\]]+/).filter((key) => !/^\d*$/.test(key));
  const inCamelCase = path.map((key) => key.charAt(0).toLowerCase() + key.slice(1));
  return standInByField(value, path, rules) ?? standInByField(value, inCamelCase, rules);
}
