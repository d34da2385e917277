// Gathers what a recording would know to be secret, from the environment, the traffic and the test, and looks for it.
import type { Cassette } from '../../cassette/cassette.ts';
import type { Scrubber } from '../../cassette/scrub/scrubber.ts';
import { CLOUDS } from '../../clouds/clouds.ts';
import type { TestCase } from '../../model/test.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { createScrubber } from '../../session/session.ts';
import { MarkReader } from './marked.ts';
import { SecretFinder } from './secrets.ts';

export class SecretSearch {
  readonly #settings: RunSettings;
  readonly #marks: MarkReader;
  /** For the cassettes that teach the scrubber nothing, as most do. It remembers the values that they share. */
  readonly #sharedFinder: SecretFinder;

  constructor(settings: RunSettings) {
    this.#settings = settings;
    this.#marks = new MarkReader(settings);
    this.#sharedFinder = new SecretFinder(this.#newScrubber());
  }

  get warnings(): string[] {
    return [...this.#marks.unread].map(
      ([name, cause]) => `what ${name} marks as sensitive was not looked for: ${cause}`,
    );
  }

  /** `cassette` is what the text holds, where it can be read. */
  async placesIn(text: string, cassette?: Cassette, test?: TestCase): Promise<string[]> {
    const scrubber = this.#newScrubber();
    const countBefore = scrubber.secretCount;
    if (cassette && test) await this.#marks.teach(scrubber, test, cassette.facts);
    for (const { request, response } of cassette?.entries ?? []) {
      scrubber.learnRequest(request);
      scrubber.learnMessage(response);
    }
    const finder = scrubber.secretCount > countBefore ? new SecretFinder(scrubber) : this.#sharedFinder;
    return finder.placesIn(text);
  }

  #newScrubber(): Scrubber {
    const { config, env } = this.#settings;
    const accounts = CLOUDS.map((cloud) => ({ cloud, place: cloud.placeholder, env }));
    return createScrubber(config, env, accounts);
  }
}
