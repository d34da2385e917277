// Finds the secrets that a request or an answer gives away: by their header, their JSON field or their form.
import type { Secret } from '../../model/cloud.ts';
import type { Headers } from '../../model/exchange.ts';
import { formIn } from '../../text/form.ts';
import { parseJson } from '../../text/json.ts';
import { forEachJsonString } from '../json-text.ts';
import { fieldOf, type Message, readParts } from '../multipart.ts';
import { type Rules, standInByField, standInByFormField } from './secret-rules.ts';

const SECRET_HEADER = /authorization|cookie|token|api-?key|secret/;
const SECRET_IN_TOKEN_TRAFFIC = /token$|secret|assertion$|email$|^value$/i;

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

function secretsInJsonOrText(text: string, rules: Rules): Secret[] {
  if (parseJson(text) === undefined) return secretsInText(text, rules);
  const secrets: Secret[] = [];
  forEachJsonString(text, (value, path) => {
    const replacement = standInByField(value, path, rules);
    if (replacement === undefined) secrets.push(...secretsInText(value, rules));
    else secrets.push({ value, replacement });
  });
  return secrets;
}

/** The body of a request for a token, or of its answer, is JSON or a form. */
export function secretsInTokenTraffic(body: Buffer): Secret[] {
  const text = body.toString();
  const pairs: [key: string, value: string][] = [];
  if (parseJson(text) === undefined) pairs.push(...new URLSearchParams(text));
  else forEachJsonString(text, (value, path) => pairs.push([path.at(-1) ?? '', value]));
  return pairs.filter(([key]) => SECRET_IN_TOKEN_TRAFFIC.test(key)).map(([, value]) => ({ value }));
}
