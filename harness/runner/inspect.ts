// Gathers what can be known of a test before it runs. verdict/ decides from that whether it can, and which way.
import { dirname } from 'node:path';
import type { CassetteStore } from '../cassette/store.ts';
import { isTerraformFile } from '../hcl/modules/tree.ts';
import { filesNear } from '../hcl/nearby-files.ts';
import { outlineOf } from '../hcl/outline.ts';
import { requirementsOf } from '../hcl/requirements.ts';
import type { Cloud } from '../model/cloud.ts';
import { UsageError } from '../model/errors.ts';
import type { GoWay } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import { IS_WINDOWS } from '../terraform/install/release.ts';
import { readText } from '../text/file.ts';
import type { TestFacts } from '../verdict/can-run.ts';
import { skipWhenCompiled, wayOf } from '../verdict/go-way.ts';
import { cloudsOf, type ProviderChoice, providersOfChildren, providersOfTest } from './providers.ts';
import type { RunSettings } from './settings.ts';

export interface InspectedTest {
  test: TestCase;
  facts: TestFacts;
  /** Undefined where it is no Go test. */
  way?: GoWay;
  /** Whether its package is compiled: to run it, or to see that it compiles where only its cassette rules Go out. */
  needsBuild: boolean;
  /** Those that must be at hand before it starts. */
  providers: ProviderChoice[];
  clouds: Cloud[];
}

type Conditions = Pick<
  RunSettings,
  'providers' | 'overrides' | 'modules' | 'go' | 'goPath' | 'mode' | 'allow' | 'root'
>;

function whyNotCompiled({ go: source }: TestCase, { go, goPath }: Conditions): string | undefined {
  if (go === 'interpreted') return '--go interpreted is given';
  if (IS_WINDOWS) return 'compiled tests do not run on Windows';
  if (goPath === undefined) return 'no go is on PATH';
  return source?.moduleRoot === undefined ? 'it is in no Go module' : undefined;
}

const providersByPlace = new Map<string, Promise<string[]>>();

/** A Terratest test names its modules only as it runs. They are most often in the project, or beside its own folder. */
async function providersAround({ file }: TestCase, root: string): Promise<string[]> {
  const key = `${root}\0${dirname(file)}`;
  const texts = (): string[] => filesNear([dirname(dirname(file))], root, isTerraformFile).map(readText);
  const providers = providersByPlace.get(key) ?? outlineOf(texts()).then((outline) => outline.providers);
  providersByPlace.set(key, providers);
  return providers;
}

export async function inspectTest(test: TestCase, settings: Conditions, store: CassetteStore): Promise<InspectedTest> {
  const { needs, reason } = await requirementsOf(test);
  const providers = await providersOfTest(test, settings);
  const around = test.go && test.provider === '' ? await providersAround(test, settings.root) : [];
  const clouds = cloudsOf(test, [
    ...providers,
    ...[...around, ...(await providersOfChildren(test, settings))].map((name) => ({ name })),
  ]);
  const claims = await store.claimsOf(test);
  const facts = {
    skip: test.skip,
    needs,
    needsReason: reason,
    cassetteSource: claims?.source,
    missingProviders: providers.filter(({ choice }) => choice === undefined).map(({ name }) => name),
    proxyOnlyProvider: clouds.find((cloud) => !cloud.endpointOverrides)?.providers[0],
  };
  if (test.go === undefined) return { test, facts, needsBuild: false, providers, clouds };

  const obstacle = whyNotCompiled(test, settings);
  if (settings.go === 'compiled' && obstacle)
    throw new UsageError(`--go compiled cannot run ${test.name}: ${obstacle}.`);
  const { runsWithin } = test.go;
  const isInOtherCassette = runsWithin && (await store.claimsOf({ ...test, name: runsWithin }))?.isCompiled;
  const recorded = claims?.isCompiled || isInOtherCassette ? 'compiled' : claims && 'interpreted';
  const lacksProvider = facts.missingProviders.length > 0;
  const way = wayOf({ test, recorded, whyNotCompiled: obstacle, lacksProvider }, settings);
  if (way === 'interpreted') {
    const needsBuild = obstacle === undefined && (settings.go === 'compiled' || test.isEdited === true);
    return {
      test,
      facts: { ...facts, skip: withHint(test.skip, obstacle, settings) },
      way,
      needsBuild,
      providers,
      clouds,
    };
  }
  const skip = skipWhenCompiled(test, obstacle && `its cassette was recorded with Go, and ${obstacle}`);
  return { test, facts: { ...facts, skip, missingProviders: [] }, way, needsBuild: true, providers: [], clouds };
}

function withHint(skip: TestCase['skip'], obstacle: string | undefined, { go }: Conditions): TestCase['skip'] {
  if (go !== 'auto' || obstacle === undefined || skip === undefined || skip.when === 'always') return skip;
  return { ...skip, reason: `${skip.reason}; Go could run it, but ${obstacle}` };
}
