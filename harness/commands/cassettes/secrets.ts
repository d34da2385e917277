// Finds what the scrubber would take out of a cassette that is already on disk. It reports where, never the value.
import { editJsonText } from '../../cassette/json-text.ts';
import { isFingerprint } from '../../cassette/scrub/fingerprints.ts';
import type { Scrubber } from '../../cassette/scrub/scrubber.ts';
import { storedBodyShape, textOfStored } from '../../cassette/stored-body.ts';
import { isJsonObject, type Json, jsonAt, parseJson, stringAt } from '../../text/json.ts';
import { labelOfStandIn, REDACTED } from '../../text/redacted.ts';

const CREDENTIAL_HEADER = /^((proxy-)?authorization|(set-)?cookie|.*api-?key|.*-token)$/i;
/** More keys than any rule's path has. */
const LONGEST_PATH = 16;

/** A body that is spread over lines is searched as the one text that it was. */
function joinBody(key: string, value: Json): Json {
  const stored = key === 'content' || key === 'postData' ? storedBodyShape.safeParse(value).data : undefined;
  if (stored === undefined || !isJsonObject(value) || (stored._json ?? stored._lines) === undefined) return value;
  const { _json, _lines, ...rest } = value;
  return { ...rest, text: (stored.text ?? '') + textOfStored(stored) };
}

export class SecretFinder {
  readonly #scrubber: Scrubber;
  /** Remembers what `#isSecret` found, because cassettes repeat their values many times. */
  readonly #isSecretByBody = new Map<string, boolean>();

  constructor(scrubber: Scrubber) {
    this.#scrubber = scrubber;
  }

  /** The whole text is searched, since a file may be damaged, edited or written by another tool. */
  placesIn(file: string): string[] {
    if (parseJson(file) === undefined) {
      return file.split('\n').flatMap((line, index) => (this.#isSecret(line, []) ? `line ${index + 1}` : []));
    }
    const har = JSON.parse(file, joinBody) as Json;
    const anywhere = this.#inJson(JSON.stringify(har));
    const entries = [jsonAt(har, 'log', 'entries') ?? []].flat();
    const inEntries = entries.flatMap((entry, index) => {
      const locations = [
        ...credentialHeadersIn(entry),
        ...(anywhere.length > 0 ? this.#inJson(JSON.stringify(entry)) : []),
      ];
      return locations.map((location) => `entry ${index + 1}, ${location}`);
    });
    const elsewhere = anywhere.filter((location) => !location.startsWith('log.entries.'));
    const locations = inEntries.length > 0 ? [...elsewhere, ...inEntries] : anywhere;
    return locations.map((location) => this.#scrubber.redact(location));
  }

  /** A string that is JSON itself, as a body is, is searched in the same way. */
  #inJson(text: string): string[] {
    const locations = new Set<string>();
    editJsonText(text, {
      string: (value, wholePath) => {
        const path = wholePath.slice(-LONGEST_PATH);
        const isJson = /^\s*[{[]/.test(value) && parseJson(value) !== undefined;
        if (isJson) {
          for (const inner of this.#inJson(value)) locations.add(`${path.join('.')}: ${inner}`);
        }
        // A field's rule holds for any value, so a short one stands in for JSON that has just been searched.
        const judged = isJson ? (value.match(REDACTED)?.[0] ?? '{}') : value;
        if (this.#isSecret(judged, path)) locations.add(path.join('.'));
        return value;
      },
      key: (key) => {
        if (this.#isSecret(key, [])) locations.add('a key');
        return key;
      },
    });
    return [...locations];
  }

  /** A value is a secret if the scrubber changes a small body that holds only this value, at this path. */
  #isSecret(value: string, path: readonly string[]): boolean {
    // Fingerprints are listed under the names of their secrets, such as `password`.
    if (path.at(-2) === 'secrets' && isFingerprint(value)) return false;
    if (labelOfStandIn(value) !== undefined) return false;
    const json = JSON.stringify(path.reduceRight<Json>((inner, key) => ({ [key]: inner }), [value]));
    const isSecret = this.#isSecretByBody.get(json) ?? this.#scrubber.scrubBody(Buffer.from(json)).toString() !== json;
    this.#isSecretByBody.set(json, isSecret);
    return isSecret;
  }
}

function credentialHeadersIn(entry: Json): string[] {
  return ['request', 'response'].flatMap((side) =>
    [jsonAt(entry, side, 'headers')]
      .flat()
      .filter((header) => isJsonObject(header) && !stringAt(header, 'value')?.includes(REDACTED))
      .map((header) => stringAt(header, 'name') ?? '')
      .filter((name) => CREDENTIAL_HEADER.test(name))
      .map((name) => `${side} header ${name}`),
  );
}
