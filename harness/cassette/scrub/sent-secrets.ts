// The secrets that a test itself sends, as against credentials: which of them the requests held, and whether they changed.
import type { HttpRequest } from '../../model/exchange.ts';
import type { Fingerprints } from '../cassette.ts';
import { decodingsOfAll, valuesAmong } from './decodings.ts';
import { fingerprintOf } from './fingerprints.ts';

export class SentSecrets {
  readonly #salt: string;
  /** By secret. */
  readonly #labels = new Map<string, string>();
  readonly #fingerprints = new Map<string, string>();

  constructor(salt: string) {
    this.#salt = salt;
  }

  add(secret: string, label: string): void {
    this.#labels.set(secret, label);
  }

  /** Undefined where the requests hold none. */
  fingerprintsIn(requests: readonly HttpRequest[]): Fingerprints | undefined {
    if (this.#labels.size === 0) return undefined;
    const texts = requests.flatMap(({ url, headers, body }) => [url, Object.values(headers).join('\n'), body]);
    const held = valuesAmong(decodingsOfAll(texts), this.#labels.keys());
    const byLabel = new Map<string, Set<string>>();
    for (const secret of held) {
      const label = this.#labels.get(secret) ?? '';
      byLabel.set(label, (byLabel.get(label) ?? new Set()).add(this.#fingerprintOf(secret)));
    }
    const sorted = [...byLabel].map(([label, prints]) => [label, [...prints].sort()] as const).sort();
    return sorted.length > 0 ? Object.fromEntries(sorted) : undefined;
  }

  /** The label of a secret in the request that is not one of those recorded under that label. */
  changedIn(request: HttpRequest, recorded: Fingerprints): string | undefined {
    const sent = Object.entries(this.fingerprintsIn([request]) ?? {});
    return sent.find(([label, prints]) => {
      const known = Object.hasOwn(recorded, label) ? (recorded[label] ?? []) : [];
      return known.length > 0 && prints.some((print) => !known.includes(print));
    })?.[0];
  }

  #fingerprintOf(secret: string): string {
    const fingerprint = this.#fingerprints.get(secret) ?? fingerprintOf(secret, this.#salt);
    this.#fingerprints.set(secret, fingerprint);
    return fingerprint;
  }
}
