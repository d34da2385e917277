// The flags that name a change, which `report` and `presubmit` share.
import type { Command } from 'commander';
import { DEFAULT_FAIL_ON, FINDING_KINDS } from '../verdict/fail-on.ts';
import { failOnOption } from './verdict.ts';

export const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addReviewFlags(command: Command): Command {
  return command
    .option('--old-provider <provider>', 'the provider before the change: a schema file, a binary, or NAME@VERSION')
    .option('--new-provider <provider>', 'the provider with the change')
    .option('--ga-provider <provider>', 'the GA provider, to find beta-only fields in it')
    .option('--repo <folder>', 'the work tree with the change; repeat it for more (default with --base: .)', append)
    .option('--base <ref>', 'what the change starts from: one for all repositories, or one for each', append)
    .option(
      '--coverage <name>',
      'how much of this resource, or this module folder, is tested and documented; repeatable',
      append,
    )
    .option('--no-upgrade-test', "do not apply a changed module's base on the emulator and plan the change")
    .option('--results <path>', 'what --json of a run wrote, or a folder of such files; repeat it for shards', append)
    .option(
      '--label <name>',
      "a label such as override-breaking-change; repeatable (in GitHub Actions: the pull request's too)",
      append,
    )
    .addOption(failOnOption(FINDING_KINDS, DEFAULT_FAIL_ON));
}
