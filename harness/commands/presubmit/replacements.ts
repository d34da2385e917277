// Finds the updates that the change's own cassettes turn into replacements, beside those that presubmit records itself.
import { resolve } from 'node:path';
import { filesAtBase } from '../../analysis/git/base-files.ts';
import type { RepositoryChange } from '../../analysis/git/change.ts';
import { parseCassette, UnreadableCassette } from '../../cassette/har.ts';
import { newReplacements } from '../../cassette/replacements.ts';
import { recordingIdOf } from '../../cassette/store.ts';
import { configuredRules } from '../../clouds/configured.ts';
import { hasPassed, type TestResult } from '../../model/result.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { findCassette } from '../../session/cassette-file.ts';
import { decodeText } from '../../text/file.ts';
import { unlessEmpty } from '../../text/list.ts';

/** Gives the text of a test's cassette before the change, where the change has another. */
type EarlierCassettes = (test: TestResult) => Promise<string | undefined>;

async function earlierCassettes(
  changes: readonly RepositoryChange[],
  settings: RunSettings,
): Promise<EarlierCassettes> {
  const { bucket, root } = settings;
  if (bucket) {
    const own = new Set(await bucket.ownIds());
    return async (test) => (own.has(recordingIdOf(test)) ? bucket.textOf(recordingIdOf(test), bucket.main) : undefined);
  }
  const files = await Promise.all(
    changes.map(({ repository }) => filesAtBase(repository, (it) => it.endsWith('.har'))),
  );
  const contents = new Map(files.flatMap((it) => [...it]));
  return async ({ cassette }) => {
    const content = contents.get(resolve(root, cassette?.path ?? ''));
    return content && decodeText(content);
  };
}

export async function withReplacements(
  tests: readonly TestResult[],
  changes: readonly RepositoryChange[],
  settings: RunSettings,
): Promise<TestResult[]> {
  const earlierOf = await earlierCassettes(changes, settings);
  async function marked(test: TestResult): Promise<TestResult> {
    try {
      const text = hasPassed(test) ? await earlierOf(test) : undefined;
      const current = text === undefined ? undefined : await findCassette(settings.store, test);
      if (text === undefined || !current) return test;
      const replacements = newReplacements(parseCassette(text), current, configuredRules(settings.config));
      return { ...test, replacements: unlessEmpty(replacements) };
    } catch (error) {
      // A change may well mend a cassette that was damaged.
      if (error instanceof UnreadableCassette) return test;
      throw error;
    }
  }
  const results: TestResult[] = [];
  for (const test of tests) results.push(await marked(test));
  return results;
}
