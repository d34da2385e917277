// Which binary serves each provider that a config names.
import { CLOUDS, cloudOfProvider } from '../clouds/clouds.ts';
import { hasGaps } from '../hcl/modules/tree.ts';
import { type Pins, pinsOf } from '../hcl/modules/versions.ts';
import { outlineOf } from '../hcl/outline.ts';
import { configStepsOf, textsOfStep, treeOfStep } from '../hcl/step-files.ts';
import type { Cloud } from '../model/cloud.ts';
import type { SensitivePaths } from '../model/schema.ts';
import type { ConfigStep, ImportStep, TestCase } from '../model/test.ts';
import { DEFAULT_PROVIDERS, type ProviderProgram } from '../terraform/install/programs.ts';
import { readSensitivePaths } from '../terraform/sensitive.ts';
import { lastSegment } from '../text/paths.ts';
import type { Toolchain } from './settings.ts';

export interface ProviderChoice {
  /** As the config names it: `namespace/name`. */
  address: string;
  /** What `--provider` would call it. It differs where a suite runs `google` configs on `google-beta`. */
  name: string;
  /** A version or a path. Undefined where none is configured. */
  choice: string | undefined;
  /** The choice is that of the module's own files. */
  isPinned?: boolean;
}

/** As in `google` for `hashicorp/google`. */
export const typeOf = (address: string): string => lastSegment(address);

export const addressOfProvider = (name: string): string => (name.includes('/') ? name : `hashicorp/${name}`);

/** The step's choice wins, then the user's overrides, then the module's own `pins`, then the config. */
export function chooseProvider(
  address: string,
  test: Pick<TestCase, 'provider'>,
  step: Pick<ConfigStep, 'providers'>,
  toolchain: Pick<Toolchain, 'providers'> & Partial<Pick<Toolchain, 'overrides'>>,
  pins: Pins = {},
): ProviderChoice {
  // A suite for `google-beta` runs configs that name `google`, the first provider of its cloud.
  const isReplaced = cloudOfProvider(test.provider)?.providers[0] === typeOf(address);
  const wanted = (isReplaced ? test.provider : address).replace(/^hashicorp\//, '');
  for (const given of [step.providers ?? {}, toolchain.overrides ?? {}, pins, toolchain.providers]) {
    const names = Object.keys(given);
    const name = names.find((it) => it === wanted) ?? names.find((it) => typeOf(it.toLowerCase()) === typeOf(wanted));
    if (name)
      return {
        address,
        name: name.includes('/') ? name : wanted,
        choice: given[name],
        ...(given === pins && { isPinned: true }),
      };
  }
  return {
    address,
    name: wanted,
    choice: Object.hasOwn(DEFAULT_PROVIDERS, wanted) ? DEFAULT_PROVIDERS[wanted] : undefined,
  };
}

/** A sentence for each provider of which another version runs than the module's own files ask for. */
export const notesOnPins = (choices: readonly ProviderChoice[], pins: Pins): string[] =>
  choices
    .filter(({ address, choice }) => address in pins && pins[address] !== choice)
    .map(
      ({ address, name }) =>
        `The module asks for ${typeOf(address)} ${pins[address]}, but the ${name} that ran is the one that a flag, the suite or a build in the config names.`,
    );

/** An import borrows an earlier step's config. It borrows that step's versions only for providers that have no other. */
export function configForImport(
  applied: ConfigStep,
  step: ImportStep,
  toolchain: Pick<Toolchain, 'providers'>,
): ConfigStep {
  if (!applied.providers && !step.providers) return applied;
  const borrowed = Object.entries(applied.providers ?? {}).filter(
    ([name]) => chooseProvider(addressOfProvider(name), { provider: name }, {}, toolchain).choice === undefined,
  );
  return { ...applied, providers: { ...Object.fromEntries(borrowed), ...step.providers } };
}

/** A program under the name that the config knows it by. `label` is the program's own name. */
export type ChosenProgram = ProviderProgram & { label: string };

export const versionOf = ({ version, isLocalBuild }: ProviderProgram): string =>
  isLocalBuild ? 'local build' : version;

/** Unlike a cassette's version, this tells one local build from another. */
export const buildOf = (program: ProviderProgram): string =>
  program.isLocalBuild ? `${versionOf(program)} ${program.digest.slice(0, 8)}` : program.version;

export async function programFor(
  { address, name, choice }: ProviderChoice,
  { programs }: Pick<Toolchain, 'programs'>,
): Promise<ChosenProgram> {
  const program = await programs.provider(name, choice);
  return { ...program, label: program.name, name: typeOf(address), sourceAddress: `registry.terraform.io/${address}` };
}

export async function sensitivePathsOf(
  providers: readonly ProviderProgram[],
  { programs, terraform, env }: Toolchain,
): Promise<SensitivePaths> {
  return readSensitivePaths(programs, await programs.terraform(terraform), providers, env);
}

type Choices = Pick<Toolchain, 'providers' | 'overrides' | 'modules'>;

/** The providers of a test that can be known before it runs. A child module may name more. */
export async function providersOfTest(test: TestCase, toolchain: Choices): Promise<ProviderChoice[]> {
  const choices: ProviderChoice[] = [];
  for (const step of configStepsOf(test)) {
    const { providers, isWhole, hasModules } = await outlineOf(textsOfStep(step, test));
    const mayUseOwn = test.provider !== '' && (hasModules || !isWhole);
    const addresses = mayUseOwn ? [...providers, addressOfProvider(test.provider)] : providers;
    const pins = await pinsOf(await treeOfStep(step, test, toolchain), step.config === undefined);
    choices.push(...addresses.map((address) => chooseProvider(address, test, step, toolchain, pins)));
  }
  return [...new Map(choices.map((it) => [`${it.name}=${it.choice}`, it])).values()];
}

/** Those of the modules that a test calls. One that has yet to be downloaded is taken for Google's, if no cloud is named. */
export async function providersOfChildren(test: TestCase, toolchain: Choices): Promise<string[]> {
  const found: string[] = [];
  for (const step of configStepsOf(test)) {
    const tree = await treeOfStep(step, test, toolchain);
    if (tree[0].calls.length === 0) continue;
    const outlines = await Promise.all(tree.map(({ files }) => outlineOf([...files.values()])));
    const providers = outlines.flatMap((outline) => outline.providers);
    const namesCloud = [test.provider, ...providers].some((it) => cloudOfProvider(typeOf(it)));
    found.push(...providers, ...(hasGaps(tree) && !namesCloud && test.provider === '' ? ['google'] : []));
  }
  return found;
}

/** The cloud of the test's own provider comes first. */
export function cloudsOf(
  test: Pick<TestCase, 'provider'>,
  providers: readonly Pick<ProviderChoice, 'name'>[],
): Cloud[] {
  const names = providers.map(({ name }) => typeOf(name));
  const used = CLOUDS.filter((cloud) => cloud.providers.some((name) => names.includes(name)));
  return [...new Set([cloudOfProvider(test.provider), ...used].flatMap((cloud) => cloud ?? []))];
}
