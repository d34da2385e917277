// Records and replays lists of requests through the matcher, with no Terraform and no waiting.
import { Learner } from '../../dist/cassette/match/learner.js';
import { Matcher } from '../../dist/cassette/match/matcher.js';
import { withOrder } from '../../dist/cassette/match/order.js';
import { configuredRules } from '../../dist/clouds/configured.js';
import { FACTS, request } from './traffic.js';

export const API = 'https://api.example.com';
export const RULES = configuredRules({});

export const get = (path) => request('GET', API + path);
export const post = (path, body) => request('POST', API + path, body);
export const put = (path, body) => request('PUT', API + path, body);
export const remove = (path) => request('DELETE', API + path);

export const form = (fields, url = API) =>
  request('POST', url, Buffer.from(String(new URLSearchParams(fields))), {
    'content-type': 'application/x-www-form-urlencoded; charset=utf-8',
  });

/** Each part is its headers and its content. */
export function multipart(boundary, ...parts) {
  const written = parts.map(([head, content]) => `--${boundary}\r\n${head}\r\n\r\n${content}\r\n`);
  const body = Buffer.from(`${written.join('')}--${boundary}--\r\n`, 'latin1');
  return request('POST', API, body, { 'content-type': `multipart/related; boundary=${boundary}` });
}

export const cassetteOf = (entries, facts = {}) => ({
  facts: { ...FACTS, ...facts },
  entries: withOrder(entries, RULES),
});

/** Sends the requests one after the other, and gives the JSON of each answer. */
export async function sendAll(matcher, requests) {
  const answers = [];
  for (const sent of requests) answers.push(JSON.parse(String((await matcher.answer(sent)).body) || 'null'));
  return answers;
}

/** The answers of a whole replay. It rejects at a miss, and at a write that was not sent. */
export async function replay(cassette, requests, { rulesOf = RULES, learner } = {}) {
  const verifying = learner && { learner, patience: { quietMs: 0, release: 'all' } };
  const matcher = new Matcher(cassette, rulesOf, verifying);
  const answers = await sendAll(matcher, requests);
  matcher.checkComplete('destroy');
  return answers;
}

/** The cassette, after a verifying replay for each list of requests. */
export async function learn(recording, ...runs) {
  const learner = new Learner(recording, RULES);
  let cassette = recording;
  for (const requests of runs) {
    await replay(cassette, requests, { learner });
    cassette = learner.conclude();
  }
  return cassette;
}

/** The message of the failure that a promise ends in. */
export const failureOf = (promise) =>
  promise.then(
    () => 'no failure',
    ({ failure, stack }) => failure?.message ?? stack,
  );

/** Stops the clock of this test file at a time, given as text or in milliseconds. */
export function setClock(time) {
  Date.now = () => new Date(time).getTime();
}

export const RECORDED_AT = Date.parse(FACTS.recordedAt);
