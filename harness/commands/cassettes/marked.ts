// The values that Terraform treats as sensitive in a test's configs, for looking for them in its cassette.
import type { CassetteFacts } from '../../cassette/cassette.ts';
import type { Scrubber } from '../../cassette/scrub/scrubber.ts';
import { configStepsOf, treeOfStep } from '../../hcl/step-files.ts';
import { markedForStep } from '../../hcl/step-marks.ts';
import { isBug, messageOf } from '../../model/errors.ts';
import type { SensitivePaths } from '../../model/schema.ts';
import type { TestCase } from '../../model/test.ts';
import { Marks } from '../../runner/marks.ts';
import { contextFor } from '../../runner/names.ts';
import { programFor, providersOfTest, sensitivePathsOf } from '../../runner/providers.ts';
import type { Toolchain } from '../../runner/settings.ts';

export class MarkReader {
  readonly #toolchain: Toolchain;
  /** Why a provider's schema could not be read, by the provider's name. */
  readonly unread = new Map<string, string>();

  constructor(toolchain: Toolchain) {
    this.#toolchain = toolchain;
  }

  /** Tells the scrubber what the configs spell out. What only a plan would show stays unknown. */
  async teach(scrubber: Scrubber, test: TestCase, { seed, place }: CassetteFacts): Promise<void> {
    const paths = await this.#sensitivePathsOf(test);
    const { env } = this.#toolchain;
    const marks = new Marks({ scrubber, calls: [] }, { seed, place });
    for (const step of configStepsOf(test, contextFor(seed, place))) {
      const tree = await treeOfStep(step, test, this.#toolchain);
      const texts = tree.flatMap(({ files }) => [...files.values()]);
      marks.learnConfig(await markedForStep(step, test, { texts, env }, paths), paths);
    }
  }

  async #sensitivePathsOf(test: TestCase): Promise<SensitivePaths> {
    const found: SensitivePaths[] = [];
    for (const choice of await providersOfTest(test, this.#toolchain)) {
      if (this.unread.has(choice.name)) continue;
      try {
        found.push(await sensitivePathsOf([await programFor(choice, this.#toolchain)], this.#toolchain));
      } catch (error) {
        if (isBug(error)) throw error;
        this.unread.set(choice.name, messageOf(error));
      }
    }
    return new Map(found.flatMap((paths) => [...paths]));
  }
}
