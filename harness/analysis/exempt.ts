// Takes the findings that the config exempts out of their lists, and lists them with their reasons instead.
import type { Exemption } from '../model/config.ts';
import {
  BREAKING_RULES,
  type Exempted,
  type Findings,
  type NamedResource,
  type ResourceFields,
} from '../model/findings.ts';
import { fitsWildcard } from '../text/wildcard.ts';

type Found = Omit<Exempted, 'reason'>;

/** An exemption for a block holds for all that is in it, and one without a field for the whole resource. */
function covers(exemption: Exemption, { resource, field = '', finding }: Found): boolean {
  const { field: pattern, findings = [finding] } = exemption;
  const isBreak = findings.includes('breaking-changes') && BREAKING_RULES.some((rule) => rule === finding);
  const fitsField =
    pattern === undefined || (field !== '' && (fitsWildcard(pattern, field) || fitsWildcard(`${pattern}.*`, field)));
  return fitsWildcard(exemption.resource, resource) && fitsField && (isBreak || findings.includes(finding));
}

/** `skeletonOf` gives the HCL for the fields that still lack a test. */
export function withExemptions(
  findings: Findings,
  exemptions: readonly Exemption[] = [],
  skeletonOf: (resource: string, fields: string[]) => string = () => '',
): Findings {
  const exempted = [...(findings.exempted ?? [])];
  function stays(finding: string, { resource, provider }: NamedResource, field?: string): boolean {
    const found = { resource, field, finding, provider };
    const exemption = exemptions.find((it) => covers(it, found));
    if (exemption) exempted.push({ ...found, reason: exemption.reason });
    return exemption === undefined;
  }
  /** `shorten` gives the item with only these fields. One that never had any is about the whole resource. */
  function narrow<Item extends ResourceFields>(
    kind: string,
    items: Item[],
    shorten: (item: Item, fields: string[]) => Item,
  ): Item[] {
    return items.flatMap((item) => {
      const fields = item.fields.filter((field) => stays(kind, item, field));
      if (item.fields.length === 0) return stays(kind, item) ? item : [];
      if (fields.length === item.fields.length) return item;
      return fields.length > 0 ? shorten(item, fields) : [];
    });
  }
  const among = (fields: string[], some: string[]): string[] => some.filter((field) => fields.includes(field));

  const rest: Findings = {
    ...findings,
    breakingChanges: findings.breakingChanges.filter((it) => stays(it.rule, it, it.field)),
    missingIdentityTests: findings.missingIdentityTests?.filter((it) => stays('missing-identity', it)),
    missingTests: narrow('missing-tests', findings.missingTests, (item, fields) => ({
      ...item,
      fields,
      skeleton: skeletonOf(item.resource, fields),
    })),
    missingDocs: narrow('missing-docs', findings.missingDocs, (item, fields) => ({
      ...item,
      fields,
      documentedByReference: among(fields, item.documentedByReference),
      undescribed: item.undescribed && among(fields, item.undescribed),
      unlisted: item.unlisted && among(fields, item.unlisted),
    })),
    betaLeaks: narrow('beta-leaks', findings.betaLeaks, (item, fields) => ({
      ...item,
      fields,
      added: among(fields, item.added),
    })),
  };
  return exempted.length > 0 ? { ...rest, exempted } : findings;
}
