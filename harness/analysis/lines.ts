// Gives each finding the line of the source that it is about.
import type { Findings, ResourceFields, SourceLine } from '../model/findings.ts';

/** Without a field, the line of the resource itself. Undefined where it is not known. */
export type LineOf = (resource: string, field?: string) => SourceLine | undefined;

export function withLines(findings: Findings, lineOf: LineOf): Findings {
  function withOwnLine<Item extends { resource: string; field?: string; at?: SourceLine }>(item: Item): Item {
    return { ...item, at: item.at ?? lineOf(item.resource, item.field) };
  }
  function withFieldLines<Item extends ResourceFields>(item: Item): Item {
    const lines = item.fields.map((field) => [field, lineOf(item.resource, field)]).filter(([, line]) => line);
    return lines.length > 0 ? { ...item, lines: Object.fromEntries(lines) } : item;
  }
  return {
    ...findings,
    breakingChanges: findings.breakingChanges.map(withOwnLine),
    missingIdentityTests: findings.missingIdentityTests?.map(withOwnLine),
    multipleResources: findings.multipleResources?.map(withOwnLine),
    missingTests: findings.missingTests.map(withFieldLines),
    manualOnlyCoverage: findings.manualOnlyCoverage.map(withFieldLines),
    missingDocs: findings.missingDocs.map(withFieldLines),
    betaLeaks: findings.betaLeaks.map(withFieldLines),
  };
}
