// The findings on several providers in one object, and those on each taken out of it again.
import { unlessEmpty } from '../text/list.ts';
import { type Findings, NO_FINDINGS, type OfProvider } from './findings.ts';

type List = <Item extends OfProvider>(pick: (findings: Findings) => Item[]) => Item[];

/** Every list whose items can name a provider, as `list` makes it. */
const listsBy = (list: List) => ({
  missingTests: list((it) => it.missingTests),
  manualOnlyCoverage: list((it) => it.manualOnlyCoverage),
  missingDocs: list((it) => it.missingDocs),
  breakingChanges: list((it) => it.breakingChanges),
  betaLeaks: list((it) => it.betaLeaks),
  manualTests: list((it) => it.manualTests),
  unreadable: list((it) => it.unreadable),
  coverage: list((it) => it.coverage),
  missingIdentityTests: unlessEmpty(list((it) => it.missingIdentityTests ?? [])),
  multipleResources: unlessEmpty(list((it) => it.multipleResources ?? [])),
  unjudged: unlessEmpty(list((it) => it.unjudged ?? [])),
  exempted: unlessEmpty(list((it) => it.exempted ?? [])),
});

/** `reviews` are by the provider's name. The findings of a single one name no provider. */
export function joinFindings(reviews: ReadonlyMap<string, Findings>): Findings {
  const all = [...reviews.values()];
  if (all.length <= 1) return all[0] ?? NO_FINDINGS;
  return {
    ...mergeFindings(all),
    ...listsBy((pick) => [...reviews].flatMap(([provider, own]) => pick(own).map((item) => ({ ...item, provider })))),
    failedBuilds: all.flatMap(({ failedBuilds = [] }) => failedBuilds),
  };
}

/** The findings of several reviews of one change. */
export function mergeFindings(all: readonly Findings[]): Findings {
  const upgradeTests = all.flatMap((it) => it.upgradeTests ?? []);
  return {
    version: 1,
    diff: all.flatMap(({ diff }) => diff),
    ...listsBy((pick) => all.flatMap(pick)),
    manualVerification: all.flatMap(({ manualVerification }) => manualVerification).sort(),
    ...(upgradeTests.length > 0 && { upgradeTests }),
    notChecked: [...new Set(all.flatMap(({ notChecked }) => notChecked))],
  };
}

/** The provider is undefined where the findings name none. */
export function splitByProvider(findings: Findings): [provider: string | undefined, own: Findings][] {
  const items: OfProvider[] = Object.values(listsBy((pick) => pick(findings))).flatMap<OfProvider>(
    (list) => list ?? [],
  );
  return [...new Set(items.map(({ provider }) => provider))].sort().map((provider) => {
    const own = listsBy((pick) => pick(findings).filter((item) => item.provider === provider));
    return [provider, { ...findings, ...own }];
  });
}
