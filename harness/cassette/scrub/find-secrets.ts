// Finds the secrets that a request or an answer gives away: by their header, their JSON field or their form.
import type { Secret } from '../../model/cloud.ts';
import type { Headers } from '../../model/exchange.ts';
import { formIn } from '../../text/form.ts';
import { type Json, parseJson, stringAt } from '../../text/json.ts';
import { forEachJsonString } from '../json-text.ts';
import { fieldOf, type Message, readParts } from '../multipart.ts';
import { labelledStandIn, type Rules, ruleForField, standInByFormField } from './secret-rules.ts';

const SECRET_HEADER = /authorization|cookie|token|api-?key|secret/;
const SECRET_IN_TOKEN_TRAFFIC = /token$|secret|keyid$|assertion$|email$|^value$/i;

/** Each value in `a=1; b=2`. */
const SENT_COOKIE = /(?<==)[^;]+/g;
/** The cookies' own values in `a=1; Path=/, b=2; Domain=example.com`, without those of their attributes. */
const SET_COOKIE = /(?<=(?:^|, )[\w.-]+=)[^;,]+/g;
/** Such as `Bearer `. */
const SCHEME = /^\w+ /;

function valuesInHeader(name: string, text: string): string[] {
  if (!SECRET_HEADER.test(name)) return [];
  if (!name.endsWith('cookie')) return [text.replace(SCHEME, '')];
  return text.match(name === 'cookie' ? SENT_COOKIE : SET_COOKIE) ?? [];
}

export const secretsInHeaders = (headers: Headers): Secret[] =>
  Object.entries(headers)
    .flatMap(([name, text]) => valuesInHeader(name, text))
    .map((value) => ({ value }));

export const secretsInText = (text: string, rules: Rules): Secret[] =>
  rules.patterns.flatMap(({ pattern, replace }) =>
    [...text.matchAll(pattern)].map(([value]) => ({ value, replacement: replace(value) })),
  );

export function secretsInBody(message: Message, rules: Rules): Secret[] {
  const parts = readParts(message)?.map((part) => [fieldOf(part) ?? '', part.body.toString()]);
  const fields = [...(parts ?? formIn(message) ?? [])].flatMap(([name = '', value = '']) => {
    const replacement = standInByFormField(value, name, rules);
    return replacement === undefined ? secretsInJsonOrText(value, rules) : [{ value, replacement }];
  });
  return [...fields, ...secretsInJsonOrText(message.body.toString(), rules)];
}

/** The name of a field or a header that holds a secret, such as `rootPassword` or `X-Api-Key`. */
const SECRET_NAME =
  /(passw(or)?d|passphrase|authorization|(client|shared|app|api)[_-]?secret|secret[_-]?(access[_-]?)?key|(auth|access|api|session)[_-]?token|api[_-]?key)$/i;
/** The name of an environment variable that holds one. */
const SECRET_VARIABLE = /(^|_)(pass|pwd|secret|token)$/i;
/** The name of a secret that is kept elsewhere, or the path of a file. */
const REFERENCE = /^(projects\/|\/|\$|arn:|https:\/\/[^/]+\.vault\.)/;
const MAX_NESTING = 5;

/** An environment variable or a header in a list, as `{ "name": "DB_PASSWORD", "value": "…" }`. */
const isSecretPair = (name: string): boolean => SECRET_NAME.test(name) || SECRET_VARIABLE.test(name);

function secretByName(name: string, value: string): Secret[] {
  const label = name.replace(/[^\w-]/g, '_');
  return REFERENCE.test(value) ? [] : [{ value, replacement: labelledStandIn(label, value), label }];
}

function secretsInPairs(text: string): Secret[] {
  const secrets: Secret[] = [];
  if (!text.includes('"value"')) return secrets;
  JSON.parse(text, (_, item: Json) => {
    const name = stringAt(item, 'name') ?? stringAt(item, 'key') ?? '';
    const value = stringAt(item, 'value');
    if (value && isSecretPair(name)) secrets.push(...secretByName(name, value));
    return item;
  });
  return secrets;
}

/** A string that is JSON itself, as `jsonencode` gives, is searched in the same way. */
function secretsInJsonOrText(text: string, rules: Rules, depth = 0): Secret[] {
  const isJson = depth < MAX_NESTING && /^\s*["{[]/.test(text) && parseJson(text) !== undefined;
  if (!isJson) return secretsInText(text, rules);
  const secrets: Secret[] = [];
  forEachJsonString(text, (value, path) => {
    const name = path.at(-1) ?? '';
    const rule = value === '' ? undefined : ruleForField(path, rules);
    const isVariable = name === name.toUpperCase() && SECRET_VARIABLE.test(name);
    if (rule) secrets.push({ value, replacement: rule.replace(value), label: rule.isUsers ? undefined : name });
    else secrets.push(...secretsInJsonOrText(value, rules, depth + 1));
    if (!rule && (SECRET_NAME.test(name) || isVariable)) secrets.push(...secretByName(name, value));
  });
  return [...secrets, ...secretsInPairs(text)];
}

/** The body of a request for a token, or of its answer, is JSON, a form, or the token itself. */
export function secretsInTokenTraffic(body: Buffer): Secret[] {
  const text = body.toString();
  if (/^[\w.~+/-]{20,}=*\s*$/.test(text)) return [{ value: text.trim() }];
  const pairs: [key: string, value: string][] = [];
  if (parseJson(text) === undefined) pairs.push(...new URLSearchParams(text));
  else forEachJsonString(text, (value, path) => pairs.push([path.at(-1) ?? '', value]));
  return pairs.filter(([key]) => SECRET_IN_TOKEN_TRAFFIC.test(key)).map(([, value]) => ({ value }));
}
