// Decides, before anything runs, whether each test can run, and otherwise says what would let it.
import { relative, sep } from 'node:path';
import { cassetteFileOf, readCassette } from '../cassette/store.ts';
import { requirementsOf } from '../hcl/requirements.ts';
import type { Cloud } from '../model/cloud.ts';
import type { CassetteSource, Mode } from '../model/result.ts';
import type { TestCase } from '../model/test.ts';
import { ALLOW_SKIPPED, commandForTest, flagsToRun, upstreamFlags } from '../text/shell.ts';
import { cloudsOf, type ProviderChoice, providersOfTest } from './providers.ts';
import type { RunSettings } from './settings.ts';

export interface Candidate {
  test: TestCase;
  /** Relative to the project, with forward slashes. */
  file: string;
  cassette: { file: string; path: string };
  /** What makes it manual-only. */
  needs: string[];
  providers: ProviderChoice[];
  clouds: Cloud[];
  /** Why it cannot run as asked. */
  skipReason?: string;
  /** The command that runs it in a mode. */
  commandFor(mode: Mode): string;
}

const inProject = (file: string, { root }: RunSettings): string => relative(root, file).split(sep).join('/');

/** Undefined where there is none that can be read. Running the test says why. */
export function sourceOfCassette(file: string): CassetteSource | undefined {
  try {
    return readCassette(file)?.facts.source;
  } catch {
    return undefined;
  }
}

function skipReasonInGo({ skip }: TestCase, { mode, allow }: RunSettings): string | undefined {
  if (skip?.when === 'always' && allow.includes(ALLOW_SKIPPED)) return undefined;
  if (skip?.when === 'cassette' && mode === 'live') return undefined;
  return skip?.reason;
}

function skipReasonOfRoute(clouds: readonly Cloud[], { route }: RunSettings): string | undefined {
  const cloud = route === 'endpoints' ? clouds.find((it) => !it.endpointOverrides) : undefined;
  return (
    cloud && `the provider ${cloud.providers[0]} has no endpoint settings, so it needs the proxy route: run it on Linux`
  );
}

export async function consider(test: TestCase, settings: RunSettings): Promise<Candidate> {
  const file = inProject(test.file, settings);
  const cassetteFile = cassetteFileOf(settings.cassettesFolder, test);
  const { needs, reason } = await requirementsOf(test);
  const providers = await providersOfTest(test, settings);
  const clouds = cloudsOf(test, providers);
  const missing = providers.filter(({ choice }) => choice === undefined).map(({ name }) => `${name}=PATH`);
  const isAllowed =
    needs.every((need) => settings.allow.includes(need)) ||
    (settings.mode === 'replay' && sourceOfCassette(cassetteFile) === 'cloud');
  const reasons = [
    skipReasonInGo(test, settings),
    skipReasonOfRoute(clouds, settings),
    !isAllowed && `manual-only: ${reason}`,
    ...missing.map(
      (flag) => `the provider ${flag.split('=')[0]} is not configured: pass --provider ${flag} (or =VERSION)`,
    ),
  ].filter(Boolean);

  function commandFor(mode: Mode): string {
    const flags = flagsToRun(test, needs, mode);
    return commandForTest({ file, name: test.name }, [
      ...flags,
      ...(flags.includes('--mode') ? upstreamFlags(settings.upstream) : []),
      ...settings.programFlags,
      ...missing.flatMap((flag) => ['--provider', flag]),
    ]);
  }

  return {
    test,
    file,
    cassette: { file: cassetteFile, path: inProject(cassetteFile, settings) },
    needs,
    providers,
    clouds,
    skipReason: reasons.join('; ') || undefined,
    commandFor,
  };
}
