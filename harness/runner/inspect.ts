// Gathers what can be known of a test before it runs. verdict/ decides from that whether it can.
import type { CassetteStore } from '../cassette/store.ts';
import { requirementsOf } from '../hcl/requirements.ts';
import type { Cloud } from '../model/cloud.ts';
import type { TestCase } from '../model/test.ts';
import type { TestFacts } from '../verdict/can-run.ts';
import { cloudsOf, type ProviderChoice, providersOfTest } from './providers.ts';
import type { Toolchain } from './settings.ts';

export interface InspectedTest {
  test: TestCase;
  facts: TestFacts;
  providers: ProviderChoice[];
  clouds: Cloud[];
}

export async function inspectTest(
  test: TestCase,
  toolchain: Pick<Toolchain, 'providers'>,
  store: CassetteStore,
): Promise<InspectedTest> {
  const { needs, reason } = await requirementsOf(test);
  const providers = await providersOfTest(test, toolchain);
  const clouds = cloudsOf(test, providers);
  const facts = {
    skip: test.skip,
    needs,
    needsReason: reason,
    cassetteSource: (await store.claimsOf(test))?.source,
    missingProviders: providers.filter(({ choice }) => choice === undefined).map(({ name }) => name),
    proxyOnlyProvider: clouds.find((cloud) => !cloud.endpointOverrides)?.providers[0],
  };
  return { test, facts, providers, clouds };
}
