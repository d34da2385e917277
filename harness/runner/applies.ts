// Records and replays what the `random`, `time` and `tls` providers make, for a command whose state tfvcr cannot reach.
// Their answers are MessagePack inside protobuf. Read as Latin-1, each byte is a character and each string stands plain.
import { createHash } from 'node:crypto';
import type { CassetteFacts } from '../cassette/cassette.ts';
import type { Scrubber } from '../cassette/scrub/scrubber.ts';
import type { Session } from '../session/session.ts';
import type { ApplyHook } from '../terraform/warm/relay.ts';
import { REDACTED } from '../text/redacted.ts';
import { SECRET_ATTRIBUTES } from './generated.ts';

export type Applies = NonNullable<CassetteFacts['applies']>;

/** These are made anew in a replay, and scrubbed like the recorded ones. */
const NEVER_RECORDED = ['random_password', 'random_bytes'];

const PRIVATE_KEY = /(-----BEGIN [A-Z ]*PRIVATE) (KEY-----)([^-]+)/g;
const EMPTIED_KEY = /(-----BEGIN [A-Z ]*PRIVATE)_(KEY-----)/g;

/** Every length stays, since the message states them. The underscore keeps the scrubber from changing it further. */
function withoutKeys(message: Buffer): Buffer {
  const emptied = (_key: string, start: string, end: string, content: string): string =>
    `${start}_${end}${content.replace(/\S/g, 'A')}`;
  return Buffer.from(message.toString('latin1').replace(PRIVATE_KEY, emptied), 'latin1');
}

const withEmptyKeys = (message: Buffer): Buffer =>
  Buffer.from(message.toString('latin1').replace(EMPTIED_KEY, '$1 $2'), 'latin1');

const digestOf = (request: Buffer): string => createHash('sha256').update(withoutKeys(request)).digest('hex');

const SHORT_STRING = 0xa0;
/** The first bytes of longer strings, with how many bytes then give the length. */
const LENGTH_BYTES = new Map([
  [0xd9, 1],
  [0xda, 2],
  [0xdb, 4],
]);

/** The string that follows a key of the new state. */
function attributeIn(answer: Buffer, name: string): string {
  const key = Buffer.concat([Buffer.of(SHORT_STRING + name.length), Buffer.from(name)]);
  if (!answer.includes(key)) return '';
  const at = answer.indexOf(key) + key.length;
  const first = answer[at] ?? 0;
  const lengthBytes = LENGTH_BYTES.get(first) ?? 0;
  const length = lengthBytes > 0 ? answer.readUIntBE(at + 1, lengthBytes) : first - SHORT_STRING;
  return answer.subarray(at + 1 + lengthBytes, at + 1 + lengthBytes + Math.max(0, length)).toString();
}

/** Tells the scrubber of the secrets that the providers make, and gives all other applies to `hook`. */
const keepingSecrets =
  (scrubber: Scrubber, hook: ApplyHook): ApplyHook =>
  async (request, ask) => {
    const type = NEVER_RECORDED.find((it) => request.includes(it));
    if (type === undefined) return hook(request, ask);
    const answer = await ask();
    for (const name of SECRET_ATTRIBUTES[type] ?? []) {
      scrubber.addSecret({ value: attributeIn(answer, name), replacement: `${REDACTED}-${name}` });
    }
    return answer;
  };

const recordApplies =
  (into: Applies): ApplyHook =>
  async (request, ask) => {
    const answer = await ask();
    into[digestOf(request)] = [...(into[digestOf(request)] ?? []), withoutKeys(answer).toString('base64')];
    return answer;
  };

/** A resource whose arguments have changed gets a new value, as it would without tfvcr. */
function replayApplies(recorded: Applies = {}): ApplyHook {
  const left = structuredClone(recorded);
  return async (request, ask) => {
    const answer = left[digestOf(request)]?.shift();
    return answer === undefined ? ask() : withEmptyKeys(Buffer.from(answer, 'base64'));
  };
}

/** Against an upstream, the answers go `into` this object. */
export const applyHookFor = ({ recorded, recorder }: Session, into: Applies): ApplyHook =>
  keepingSecrets(recorder.scrubber, recorded ? replayApplies(recorded.applies) : recordApplies(into));

/** As a cassette holds them. */
export const sortedApplies = (applies: Applies): Applies | undefined =>
  Object.keys(applies).length > 0 ? Object.fromEntries(Object.entries(applies).sort()) : undefined;
