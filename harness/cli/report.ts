// `tfvcr report`: reviews a change to a provider, and prints Markdown.
import type { Command } from 'commander';
import { UsageError } from '../model/errors.ts';
import { NO_FINDINGS } from '../model/findings.ts';
import { writeOutput } from './output-file.ts';
import { addReviewFlags, changesFromFlags, findingsFromFlags, type ReviewFlags } from './review-flags.ts';

interface ReportFlags extends ReviewFlags {
  json?: string;
}

export function registerReport(program: Command): void {
  const command = program
    .command('report')
    .description('find the missing tests, missing docs and breaking changes of a change to a provider');
  addReviewFlags(command)
    .option('--terraform <version|path>', 'the terraform or tofu that asks a provider for its schema')
    .option('--json <file>', 'also write the findings as JSON')
    .action(report);
}

async function report(flags: ReportFlags): Promise<void> {
  const reviews =
    flags.oldProvider ?? flags.newProvider ?? flags.gaProvider ?? flags.repo ?? flags.base ?? flags.coverage;
  if (!reviews && !flags.results) {
    throw new UsageError('Name the change with --old-provider and --new-provider. See tfvcr report --help.');
  }
  const { renderReport } = await import('../render/markdown/report.ts');
  const results = flags.results && (await import('../commands/presubmit/merge.ts')).mergeResultFiles(flags.results);
  const findings = reviews ? await findingsFromFlags(flags, await changesFromFlags(flags)) : NO_FINDINGS;
  const { markdown, blocked } = renderReport({ findings, failOn: flags.failOn, results });
  if (flags.json) writeOutput('--json', flags.json, `${JSON.stringify({ ...findings, ...results }, null, 2)}\n`);
  process.stdout.write(markdown);
  if (blocked) process.exitCode = 1;
}
