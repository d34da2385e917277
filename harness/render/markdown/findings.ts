// The sections of a report that come from a review, in the order in which they are shown.
import type { BreakingChange, Findings, RepositoryDiff } from '../../model/findings.ts';
import { splitByProvider } from '../../model/provider-findings.ts';
import { parentOf } from '../../model/schema.ts';
import { code, counted, link, text } from '../../text/markdown.ts';
import { printable } from '../plain-text.ts';
import { bullets, codeList, details, fence, paragraphs, section, table } from './blocks.ts';
import { coverageSection } from './coverage.ts';
import { missingDocsSection } from './missing-docs.ts';
import {
  manualOnlySection,
  manualVerificationSection,
  missingTestsSection,
  unreadableSection,
} from './missing-tests.ts';
import {
  exemptedSection,
  missingIdentitySection,
  multipleResourcesSection,
  unjudgedSection,
} from './small-findings.ts';

/** Empty sections are left out. */
export function findingsSections(findings: Findings): string {
  return paragraphs(
    header(findings.diff[0]),
    diffSection(findings.diff),
    failedBuildsSection(findings),
    ...splitByProvider(findings).flatMap(([provider, own]) =>
      reviewSections(own).map((it) => titledWith(provider, it)),
    ),
    upgradeSection(findings),
  );
}

/** Adds the provider to the section's heading, which is its first line. */
const titledWith = (provider: string | undefined, markdown: string): string =>
  provider ? markdown.replace(/^.+/, (heading) => `${heading} (${code(provider)})`) : markdown;

function reviewSections(findings: Findings): string[] {
  return [
    breakingSection(findings.breakingChanges),
    betaLeaksSection(findings),
    unjudgedSection(findings),
    multipleResourcesSection(findings),
    missingTestsSection(findings),
    missingIdentitySection(findings),
    manualOnlySection(findings),
    unreadableSection(findings),
    missingDocsSection(findings),
    ...findings.coverage.map((coverage) => coverageSection(coverage)),
    manualVerificationSection(findings),
    exemptedSection(findings),
  ];
}

function upgradeSection({ upgradeTests = [] }: Findings): string {
  const rows = upgradeTests.map(({ config, modules, whyNotJudged }) => [
    code(config),
    modules.map(code).join(', '),
    whyNotJudged === undefined ? 'Planned' : `Not judged: ${text(whyNotJudged)}`,
  ]);
  return section('Upgrade test', [
    rows.length > 0 &&
      'These configs were applied with the base, on the emulator, and then planned with the change. What a plan would destroy is listed as a breaking change.',
    table(['Config', 'Changed modules', 'Result'], rows),
  ]);
}

function failedBuildsSection({ failedBuilds = [] }: Findings): string {
  const parts = failedBuilds.flatMap(({ provider, side, output }) => [
    `${code(provider)} does not build ${side === 'head' ? 'with this change' : 'at the base'}:`,
    fence(printable(output)),
  ]);
  return section('Build failure', parts);
}

export const notCheckedNote = ({ notChecked }: Findings): string =>
  notChecked.length > 0 ? details('What was not checked', bullets(notChecked.map(text))) : '';

const short = (commit: string): string => code(commit.slice(0, 10));

function header(diff: RepositoryDiff | undefined): string {
  if (!diff) return '';
  const uncommitted = diff.uncommitted ? ' with uncommitted changes' : '';
  return `tfvcr examined commit ${short(diff.head)}${uncommitted}, against ${short(diff.base)}.`;
}

function diffSection(diffs: readonly RepositoryDiff[]): string {
  const rows = diffs.map(({ repository, url, files, insertions, deletions }) => [
    link(code(repository), url),
    files === 0
      ? 'No changes'
      : [
          `${counted(files, 'file')} changed`,
          ...(insertions > 0 ? [`${counted(insertions, 'insertion')}(+)`] : []),
          ...(deletions > 0 ? [`${counted(deletions, 'deletion')}(-)`] : []),
        ].join(', '),
  ]);
  return section('Diff report', [table(['Repository', 'Changes'], rows)]);
}

function breakingSection(changes: readonly BreakingChange[]): string {
  const row = ({ resource, field = '', message }: BreakingChange): string[] => [
    code(resource),
    code(field),
    text(message),
  ];
  return section('Breaking changes', [table(['Resource', 'Field', 'What breaks'], changes.map(row))]);
}

function betaLeaksSection({ betaLeaks }: Findings): string {
  if (betaLeaks.length === 0) return '';
  const outermost = (fields: readonly string[]): string[] =>
    fields.filter((field) => !fields.includes(parentOf(field)));
  const list = (label: string, fields: readonly string[]): string | false =>
    fields.length > 0 && paragraphs(label, codeList(outermost(fields)));
  return section('Beta leaks', [
    'The GA provider accepts these fields, but GKE has them only in `v1beta1`. The GA provider speaks `v1`, so it cannot send them.',
    ...betaLeaks.flatMap(({ resource, fields, added }) => [
      list(`Added to ${code(resource)} by this change:`, added),
      list(
        `Already in ${code(resource)}:`,
        fields.filter((field) => !added.includes(field)),
      ),
    ]),
  ]);
}
