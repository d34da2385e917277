// The flags of a review, which `report` and `presubmit` share, and the way from them to findings.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { RepositoryChange } from '../analysis/git/change.ts';
import type { Project } from '../analysis/tests/manual.ts';
import { UsageError } from '../model/errors.ts';
import { DEFAULT_FAIL_ON, FINDING_KINDS, type FindingKind, type Findings } from '../model/findings.ts';
import type { Schema } from '../model/schema.ts';
import { cassettesFolder } from './run-flags.ts';

export interface ReviewFlags {
  oldProvider?: string;
  newProvider?: string;
  gaProvider?: string;
  repo?: string[];
  base?: string[];
  coverage?: string[];
  results?: string[];
  failOn: FindingKind[];
  /** Declared by each command, since `run` has it too. */
  terraform?: string;
}

export const append = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addReviewFlags(command: Command): Command {
  const failOn = new Option(
    '--fail-on <kinds>',
    `what makes the exit code 1: all, none, or any of ${FINDING_KINDS.join(', ')}`,
  );
  return command
    .option('--old-provider <source>', 'the provider before the change: a schema file, a binary, or NAME@VERSION')
    .option('--new-provider <source>', 'the provider with the change')
    .option('--ga-provider <source>', 'the GA provider, to find beta-only fields in it')
    .option('--repo <folder>', 'the work tree with the change; repeat it for more (default with --base: .)', append)
    .option('--base <ref>', 'what the change starts from: one for all repositories, or one for each', append)
    .option('--coverage <resource>', 'how much of this whole resource is tested and documented; repeatable', append)
    .option('--results <path>', 'what --json of a run wrote, or a folder of such files; repeat it for shards', append)
    .addOption(failOn.argParser(parseFailOn).default(DEFAULT_FAIL_ON, DEFAULT_FAIL_ON.join(',')));
}

function parseFailOn(list: string, earlier: FindingKind[]): FindingKind[] {
  const kinds = list.split(',').flatMap((given) => {
    const word = given.trim().toLowerCase();
    if (word === 'all') return FINDING_KINDS;
    if (word === 'none') return [];
    const kind = FINDING_KINDS.find((candidate) => candidate === word);
    if (!kind) throw new InvalidArgumentError(`Choose all, none, or any of ${FINDING_KINDS.join(', ')}.`);
    return [kind];
  });
  return earlier === DEFAULT_FAIL_ON ? kinds : [...earlier, ...kinds];
}

/** One change for each `--repo`, in their order. None without `--repo` and `--base`. */
export async function changesFromFlags({
  base = [],
  repo = base.length > 0 ? ['.'] : [],
  oldProvider,
}: ReviewFlags): Promise<RepositoryChange[]> {
  if (repo.length > 0 && base.length === 0 && oldProvider) {
    throw new UsageError('--repo needs --base REF, the commit that the change starts from, such as origin/main.');
  }
  if (base.length > 1 && base.length !== repo.length) {
    throw new UsageError(`--base is given ${base.length} times: give it once, or once for each --repo.`);
  }
  const { openRepository } = await import('../analysis/git/repository.ts');
  const { readChange } = await import('../analysis/git/change.ts');
  return Promise.all(repo.map(async (path, index) => readChange(await openRepository(path, base[index] ?? base[0]))));
}

/** The providers may be left out, as in a module's repository. */
export async function findingsFromFlags(flags: ReviewFlags, changes: readonly RepositoryChange[]): Promise<Findings> {
  const { oldProvider, newProvider, gaProvider, coverage = [] } = flags;
  if (!newProvider && (oldProvider || coverage.length > 0)) throw new UsageError('--new-provider is missing.');
  if (newProvider && !oldProvider && !gaProvider && coverage.length === 0) {
    throw new UsageError('--old-provider is missing. Without a change, ask for --coverage RESOURCE.');
  }
  const { loadConfig } = await import('../suite/config.ts');
  const { loadTests } = await import('../commands/load-tests.ts');
  const { createPrograms } = await import('../terraform/install/programs.ts');
  const { loadSchema, providerIn } = await import('../analysis/schema/load.ts');
  const { cassetteFileOf } = await import('../cassette/store.ts');
  const { sourceOfCassette } = await import('../runner/selection.ts');
  const { review } = await import('../analysis/review.ts');

  const [root, env] = [process.cwd(), process.env];
  const terraform = flags.terraform ?? (await loadConfig(root)).terraform;
  const context = { root, env, terraform, programs: createPrograms({ root, env, progress: console.error }) };
  const load = async (flag: string, source?: string): Promise<Schema | undefined> =>
    source === undefined ? undefined : loadSchema(flag, source, context);
  // One at a time: a provider that is asked for its schema takes a few hundred megabytes.
  const schemas = {
    old: await load('--old-provider', oldProvider),
    new: await load('--new-provider', newProvider),
    ga: await load('--ga-provider', gaProvider),
  };
  const project: Project = {
    root,
    suites: await loadTests([], root),
    hasCloudCassette: (test) => sourceOfCassette(cassetteFileOf(cassettesFolder(), test)) === 'cloud',
    newProvider: newProvider === undefined ? undefined : providerIn(newProvider, root),
  };
  return review({ project, changes, schemas, coverage });
}
