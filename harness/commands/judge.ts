// From the findings and the results of a change to its verdict, for `report` and `presubmit`.
import { posix } from 'node:path';
import { withExemptions } from '../analysis/exempt.ts';
import type { RepositoryChange } from '../analysis/git/change.ts';
import { providerOfModule } from '../analysis/go-module.ts';
import { breakingChangesIn } from '../analysis/replacements.ts';
import { readJob } from '../github/actions.ts';
import { type Findings, NO_FINDINGS } from '../model/findings.ts';
import type { RunResult } from '../model/result.ts';
import { renderAnnotations } from '../render/annotations.ts';
import { loadConfig } from '../suite/config.ts';
import { type Verdict, verdict } from '../verdict/verdict.ts';
import type { Caller } from './caller.ts';
import type { ReviewOptions } from './review.ts';

export interface Judged {
  /** With what the results add to them. */
  findings: Findings | undefined;
  verdict: Verdict;
}

async function withFindingsOfResults(
  findings: Findings | undefined,
  results: RunResult | undefined,
  root: string,
): Promise<Findings | undefined> {
  const breakingChanges = breakingChangesIn(results?.tests ?? []);
  if (breakingChanges.length === 0) return findings;
  const own = findings ?? NO_FINDINGS;
  const { exemptions } = await loadConfig(root);
  const added = withExemptions({ ...NO_FINDINGS, breakingChanges, exempted: own.exempted }, exemptions);
  return { ...own, breakingChanges: [...own.breakingChanges, ...added.breakingChanges], exempted: added.exempted };
}

export async function judge(
  given: Findings | undefined,
  results: RunResult | undefined,
  options: ReviewOptions,
  { root, env }: Caller,
): Promise<Judged> {
  const findings = await withFindingsOfResults(given, results, root);
  const labels = [...(options.label ?? []), ...(readJob(env).pull?.labels ?? [])];
  return { findings, verdict: verdict(results, findings, options.failOn, labels) };
}

/** Does nothing outside GitHub Actions, which reads its commands from stdout and from stderr. */
export async function annotate(
  { findings, verdict: outcome }: Judged,
  changes: readonly RepositoryChange[],
  { env }: Caller,
  stream: NodeJS.WritableStream,
): Promise<void> {
  if (env.GITHUB_ACTIONS !== 'true' || findings === undefined) return;
  const folders = await Promise.all(
    changes.map(async ({ repository }) => ({
      provider: providerOfModule(repository.folder),
      prefix: (await repository.git('rev-parse', '--show-prefix')) ?? '',
    })),
  );
  const pathOf = (file: string, provider: string | undefined): string =>
    posix.join((folders.find((it) => provider && it.provider === provider) ?? folders[0])?.prefix ?? '', file);
  for (const line of renderAnnotations(findings, outcome, pathOf)) stream.write(`${line}\n`);
}
