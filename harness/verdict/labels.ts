// The labels by which a maintainer lets a pull request merge in spite of a kind of finding. No label lifts a failed test.
import { FINDING_KINDS } from './fail-on.ts';

/** Google's bot has this one in the singular. */
const BOT_LABELS: Record<string, string> = { 'breaking-changes': 'override-breaking-change' };

/** Undefined for a concern that no label lifts. */
export const labelFor = (kind: string): string | undefined =>
  FINDING_KINDS.some((it) => it === kind) ? (BOT_LABELS[kind] ?? `override-${kind}`) : undefined;

const singular = (label: string): string => label.trim().toLowerCase().replace(/s$/, '');

/** The one of `labels` that lifts this kind, as it is spelt there. */
export function liftingLabel(kind: string, labels: readonly string[]): string | undefined {
  const wanted = labelFor(kind);
  return wanted && labels.find((label) => singular(label) === singular(wanted));
}
