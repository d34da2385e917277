// A verdict's concerns in words.
import { counted } from '../text/markdown.ts';
import type { Concern, CountedKind } from '../verdict/verdict.ts';

const ofTests =
  (words: string) =>
  (count: number): string =>
    `${counted(count, 'test')} ${words}`;

const COUNTED: Record<CountedKind, (count: number) => string> = {
  'breaking-changes': (count) => counted(count, 'breaking change'),
  'missing-tests': (count) => `${counted(count, 'field')} without a test`,
  'missing-identity': (count) => `${counted(count, 'resource identity', 'resource identities')} without a test`,
  'multiple-resources': (count) => `${count} new resources in one change`,
  unjudged: (count) => `${counted(count, 'change')} to Go schemas that could not be judged`,
  exempted: (count) => `${counted(count, 'finding')} that the config exempts`,
  'manual-only': (count) => `${counted(count, 'field')} covered only by manual tests`,
  'missing-docs': (count) => `${counted(count, 'field or page', 'fields or pages')} missing from the docs`,
  'new-beta-leaks': (count) => `${counted(count, 'beta-only field')} added to the GA provider`,
  'beta-leaks': (count) => `${counted(count, 'beta-only field')} in the GA provider`,
  'manual-verification': ofTests('to run by hand'),
  unreadable: (count) => `${counted(count, 'config')} that could not be read`,
  'upgrade-not-judged': (count) => `${counted(count, 'changed module')} whose upgrade could not be tested`,
  partial: ofTests('passed with checks left out'),
  failed: ofTests('failed'),
  unrecorded: ofTests('to record, for a cassette that is missing or no longer matches'),
  leaked: ofTests('may have left resources running'),
  'cloud-overruled': ofTests('had a recording from the cloud, and passed only against a stand-in'),
  recorded: ofTests('recorded by this run: commit the new cassettes'),
  'recorded-into-bucket': ofTests('recorded by this run, into the bucket'),
  'recorded-and-unsaved': ofTests('recorded by this run and not saved, since it may only read the bucket'),
  'requests-changed': ofTests('with changed requests: check that they are meant'),
  'requests-ignored': ofTests('with differences that the config ignores'),
  'manual-and-affected': ofTests('that the change affects did not run, being manual-only'),
  'not-run-by-go': ofTests('that Go was to run passed only in the interpreter'),
  'skipped-by-accident': ofTests('skipped though not manual-only'),
};

/** `code` formats a name or a command for the place where the sentence is shown. */
export function describeConcern(concern: Concern, code: (text: string) => string): string {
  switch (concern.kind) {
    case 'nothing-ran':
      return 'No test ran, so this run shows nothing';
    case 'service-untested':
      return `No test of ${code(concern.service)} ran: see why they were skipped`;
    case 'module-untested':
      return `No test calls the changed module ${code(concern.module)}: add a ${code('.tftest.hcl')} file, or name an example in the config`;
    case 'changed-and-not-run':
      return `${code(concern.path)} did not run: it is gone, or is an example that the config does not name`;
    case 'service-manual-only':
      return `No test of ${code(concern.service)} ran: all are manual-only`;
    case 'provider-unbuilt':
      return `The provider's code changed, but the tests did not run it: build it, and pass ${code(`--provider ${concern.provider}=PATH`)}. With Go installed, ${code('build:FOLDER')} in place of the path builds it`;
    case 'build-failed':
      if (concern.side === 'head') return `${code(concern.provider)} does not build`;
      return `The base of ${code(concern.provider)} does not build, so breaking changes, missing tests and missing docs were not looked for. Name it with ${code('--old-provider')}`;
    case 'go-tests-left-out':
      return `Only the suites ran. To run the Go tests too, name both: ${code('tfvcr presubmit suites FOLDER')}`;
    case 'one-shard':
      return `This is shard ${concern.index}/${concern.count} alone. Merge all shards for a verdict`;
    default:
      return COUNTED[concern.kind](concern.count);
  }
}
