// Turns a choice of terraform or of a provider, a version or a path, into a binary on this machine.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment } from '../../model/environment.ts';
import { codeOf, messageOf, UsageError } from '../../model/errors.ts';
import { cacheFolderOf, remember, sha256OfFile, stampOf } from './cache.ts';
import { getKubernetes, type KubernetesPrograms } from './kubernetes.ts';
import { findLocalBinary, findOnPath } from './local.ts';
import { EXE, PLATFORM, PROVIDER_PREFIX, type Progress, type Release } from './release.ts';

const DEFAULT_TERRAFORM = '1.15.5';
const DEFAULT_OPENTOFU = '1.11.5';
const DEFAULT_GOOGLE = '7.33.0';

/** Releases that conda-forge has too. It has no google-beta. */
export const DEFAULT_PROVIDERS: Record<string, string> = {
  google: DEFAULT_GOOGLE,
  azurerm: '4.74.0',
  external: '2.4.0',
  helm: '3.1.2',
  kubernetes: '3.1.0',
  local: '2.9.0',
  null: '3.3.0',
  random: '3.9.0',
  time: '0.14.0',
  tls: '4.3.0',
};

export interface TerraformProgram {
  path: string;
  version: string;
  flavor: 'terraform' | 'opentofu';
}

export interface ProviderProgram {
  /** Without its namespace: `google`. */
  name: string;
  /** Terraform's "source address", such as `registry.terraform.io/hashicorp/google`. */
  sourceAddress: string;
  version: string;
  path: string;
  /** The SHA-256 of the binary. */
  digest: string;
  /** The binary was given by its path, so `version` is only what Terraform is told, and may not be true. */
  isLocalBuild?: boolean;
}

export interface Programs {
  cacheFolder: string;
  /** `choice` is a version, `opentofu@VERSION`, a binary, a folder that holds one, or a command on PATH. */
  terraform(choice?: string): Promise<TerraformProgram>;
  /** `name` may be `namespace/name`. `choice` is a version, a binary, or a folder that holds one. */
  provider(name: string, choice?: string): Promise<ProviderProgram>;
  kubernetes(): Promise<KubernetesPrograms>;
}

export interface ProgramsOptions {
  env: Environment;
  /** Relative paths start here. */
  root: string;
  progress: Progress;
}

type Context = ProgramsOptions & { cacheFolder: string };

export function createPrograms(options: ProgramsOptions): Programs {
  const context = { ...options, cacheFolder: cacheFolderOf(options.env, options.root) };
  return {
    cacheFolder: context.cacheFolder,
    terraform: memoize((choice?: string) => getTerraform(choice?.trim() || DEFAULT_TERRAFORM, context)),
    provider: memoize((name: string, choice?: string) => getProvider(name, choice?.trim(), context)),
    kubernetes: memoize(() => getKubernetes((release) => getRelease(release, context), context)),
  };
}

function memoize<Args extends (string | undefined)[], T>(get: (...args: Args) => Promise<T>): typeof get {
  const known = new Map<string, Promise<T>>();
  return (...args) => {
    const key = JSON.stringify(args.filter((arg) => arg !== undefined));
    const program = known.get(key) ?? get(...args).catch(explainSystemError);
    known.set(key, program);
    return program;
  };
}

function explainSystemError(error: unknown): never {
  if (!codeOf(error)) throw error;
  throw new UsageError(`Could not read a program: ${messageOf(error)}. Check its path and permissions.`);
}

export const versionIn = (choice: string): string | undefined => /^v?(\d+\.\d+\.\d+(?:-[\w.]+)?)$/i.exec(choice)?.[1];

async function getTerraform(choice: string, context: Context): Promise<TerraformProgram> {
  const version = versionIn(choice.replace(/^terraform@/i, ''));
  if (version) {
    const path = await getRelease({ namespace: 'hashicorp', product: 'terraform', version }, context);
    return { path, version, flavor: 'terraform' };
  }
  const tofu = /^opentofu$/i.test(choice) ? DEFAULT_OPENTOFU : versionIn(choice.replace(/^(open)?tofu@/i, ''));
  if (tofu) {
    const path = await getRelease({ namespace: 'opentofu', product: 'tofu', version: tofu }, context);
    return { path, version: tofu, flavor: 'opentofu' };
  }
  const { root, env } = context;
  const onPath = choice === basename(choice) && !choice.startsWith('.') ? findOnPath(choice, env) : undefined;
  return identify(onPath ?? findLocalBinary(choice, ['terraform', 'tofu'], root, env), context);
}

async function identify(path: string, { cacheFolder, env }: Context): Promise<TerraformProgram> {
  const banner = await remember(join(cacheFolder, 'versions'), await stampOf(path), async () => {
    const { askVersion } = await import('./ask-version.ts');
    return askVersion(path, env);
  });
  const [product, version = ''] = banner.split(' v');
  return { path, version, flavor: product === 'OpenTofu' ? 'opentofu' : 'terraform' };
}

async function getProvider(address: string, choice: string | undefined, context: Context): Promise<ProviderProgram> {
  const { namespace, name } = parseAddress(address);
  const product = PROVIDER_PREFIX + name;
  const hasDefault = namespace === 'hashicorp' && Object.hasOwn(DEFAULT_PROVIDERS, name);
  const defaultVersion = hasDefault ? DEFAULT_PROVIDERS[name] : undefined;
  const chosen = choice || defaultVersion;
  if (!chosen) {
    throw new UsageError(
      `The provider ${address} has no default version. Pass --provider ${address}=VERSION or --provider ${address}=PATH, or add it to "providers" in tfvcr.config.ts.`,
    );
  }
  const released = versionIn(chosen);
  const path = released
    ? await getRelease({ namespace, product, version: released }, context)
    : findLocalBinary(chosen, [product], context.root, context.env);
  // Modules constrain the version, so a build that names none claims the one that they most likely allow.
  const claimed = defaultVersion || (name === 'google-beta' ? DEFAULT_GOOGLE : '0.0.1');
  const [, suffixOfFileName = ''] = basename(path, EXE).split('_');
  const version = released ?? versionIn(suffixOfFileName) ?? claimed;
  const digest = await remember(join(context.cacheFolder, 'digests'), await stampOf(path), () => sha256OfFile(path));
  const sourceAddress = `registry.terraform.io/${namespace}/${name}`;
  return { name, sourceAddress, version, path, digest, isLocalBuild: !released };
}

/** `NAME`, `NAMESPACE/NAME`, or the latter after the host of Terraform's or OpenTofu's registry. */
const PROVIDER_ADDRESS = /^(?:(?:registry\.(?:terraform\.io|opentofu\.org)\/)?([a-z\d][\w-]*)\/)?([a-z\d][a-z\d-]*)$/;

function parseAddress(address: string): { namespace: string; name: string } {
  const [, namespace = 'hashicorp', name] = PROVIDER_ADDRESS.exec(address.trim().toLowerCase()) ?? [];
  if (!name) throw new UsageError(`"${address}" is not a provider. Write NAME or NAMESPACE/NAME, such as google.`);
  return { namespace, name };
}

async function getRelease(release: Release, context: Context): Promise<string> {
  const { namespace, product, version } = release;
  const fileName = (product.startsWith(PROVIDER_PREFIX) ? `${product}_v${version}` : product) + EXE;
  const path = join(context.cacheFolder, 'programs', PLATFORM, namespace, product, version, fileName);
  if (!existsSync(path)) {
    const { install } = await import('./install.ts');
    await install(release, path, context);
  }
  return path;
}
