// From the options of a command, the variables and the config to the settings of a run.
import { availableParallelism } from 'node:os';
import { resolve, sep } from 'node:path';
import { folderStore, unverifiedStore } from '../cassette/store.ts';
import { isFolder } from '../hcl/modules/tree.ts';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { UsageError } from '../model/errors.ts';
import type { Mode, Shard } from '../model/result.ts';
import type { RouteName } from '../model/route.ts';
import type { RunSettings } from '../runner/settings.ts';
import { sourceOfUpstream } from '../session/upstream.ts';
import { loadConfig } from '../suite/config.ts';
import { findOnPath } from '../terraform/install/local.ts';
import { createPrograms, versionIn } from '../terraform/install/programs.ts';
import { asksForLog } from '../terraform/log.ts';
import { escapeRegExp } from '../text/regexp.ts';
import { type BucketChoice, bucketOf } from './bucket.ts';
import { withBuilds } from './build/build.ts';
import type { Caller } from './caller.ts';

export interface ProgramOptions {
  /** Each is `NAME=VERSION` or `NAME=PATH`. */
  provider?: string[];
  terraform?: string;
  route?: RouteName;
}

export interface TrafficOptions extends ProgramOptions, BucketChoice {
  mode?: Mode;
  upstream?: string;
  replaceCloudCassettes?: boolean;
  resume?: boolean;
}

export interface RunOptions extends TrafficOptions {
  grep?: RegExp;
  allow?: string[];
  onlyFailing?: boolean;
  concurrency?: number;
  timeout?: number;
  shard?: Shard;
  cold?: boolean;
  go?: RunSettings['go'];
  bail?: boolean;
  verbose?: boolean;
  keep?: boolean;
}

/** More providers than this at once gain little, and each takes 200 MB. */
const MOST_WORKERS_BY_DEFAULT = 8;

const vcrModeOf = (env: Environment): string => env.VCR_MODE?.trim().toUpperCase() || 'REPLAYING';

function modeOf({ mode, onlyFailing, resume }: RunOptions, env: Environment): Mode {
  if (resume && (mode ?? 'record') !== 'record') throw new UsageError('--resume goes with --mode record.');
  if (mode) return mode;
  if (onlyFailing || resume || vcrModeOf(env) === 'RECORDING') return 'record';
  if (vcrModeOf(env) === 'REPLAYING') return 'replay';
  throw new UsageError(`VCR_MODE is "${env.VCR_MODE?.trim()}", but it takes REPLAYING or RECORDING.`);
}

function splitProviderOption(option: string): [name: string, choice: string] {
  const at = option.indexOf('=');
  return [option.slice(0, at), option.slice(at + 1)];
}

/** A flag wins over the config. */
export function providersNamedBy({ provider = [] }: ProgramOptions, config: Config): Record<string, string> {
  const providers = [...Object.entries(config.providers ?? {}), ...provider.map(splitProviderOption)];
  return Object.fromEntries(providers.map(([name, choice]) => [name.trim().toLowerCase(), choice]));
}

const buildsIn = ({ providers = {} }: Config): Record<string, string> =>
  Object.fromEntries(Object.entries(providers).filter(([, choice]) => versionIn(choice) === undefined));

function modulesOf({ modules = {} }: Config, root: string): Record<string, string> {
  const entries = Object.entries(modules);
  const absent = entries.find(([, folder]) => !isFolder(resolve(root, folder)));
  if (absent) throw new UsageError(`"modules" in the config has ${absent[1]} for ${absent[0]}, but that is no folder.`);
  return Object.fromEntries(entries.map(([source, folder]) => [source, resolve(root, folder)]));
}

/** A path inside the project is written from there, so that the command works in another clone too. */
const portable = (value: string, root: string): string =>
  value.replace(new RegExp(`(?<=^|[=:])${escapeRegExp(root + sep)}`), `.${sep}`);

const programFlagsOf = ({ provider = [], terraform, route }: ProgramOptions, root: string): string[] => [
  ...provider.flatMap((it) => ['--provider', portable(it, root)]),
  ...(terraform ? ['--terraform', portable(terraform, root)] : []),
  ...(route ? ['--route', route] : []),
];

const repeatedFlagsOf = (options: RunOptions, root: string): string[] => [
  ...programFlagsOf(options, root),
  ...(options.cassettes ? ['--cassettes', portable(options.cassettes, root)] : []),
  ...(options.cold ? ['--cold'] : []),
  ...(options.timeout ? ['--timeout', String(options.timeout)] : []),
];

export async function settingsOf(options: RunOptions, given: Caller): Promise<RunSettings> {
  const caller = options.cassettes ? { ...given, env: { ...given.env, VCR_PATH: options.cassettes } } : given;
  const { root, env } = caller;
  const { upstream = 'cloud' } = options;
  // Even a replay prints commands with its upstream, so a wrong one is refused now.
  sourceOfUpstream(upstream);
  const config = await loadConfig(root);
  const bucket = bucketOf(options, caller);
  const folder = bucket ? undefined : env.VCR_PATH?.trim();
  const cassettesFolder = resolve(root, folder || 'cassettes');
  // Without these, a printed command would record into main.
  const layerFlags = bucket?.pullRequest ? ['--pr', String(bucket.pullRequest)] : [];
  return {
    root,
    env,
    config,
    cassettesFolder,
    bucket,
    store: bucket ?? folderStore(cassettesFolder, root),
    mode: modeOf(options, env),
    upstream,
    onlyFailing: options.onlyFailing ?? false,
    replacesCloudCassettes: options.replaceCloudCassettes ?? false,
    resumes: options.resume ?? false,
    unverified: unverifiedStore(root),
    allow: options.allow ?? [],
    programs: withBuilds(createPrograms({ env, root, progress: (line) => console.error(line) }), caller),
    terraform: options.terraform ?? config.terraform,
    providers: providersNamedBy(options, config),
    overrides: providersNamedBy(options, { providers: buildsIn(config) }),
    modules: modulesOf(config, root),
    // Only a provider that Terraform has started writes to Terraform's log.
    cold: options.cold || asksForLog(env),
    go: options.go ?? 'auto',
    goPath: findOnPath('go', env),
    // Go ignores SSL_CERT_FILE on macOS and Windows.
    route: options.route ?? (['darwin', 'win32'].includes(process.platform) ? 'endpoints' : 'proxy'),
    concurrency: options.concurrency ?? Math.min(availableParallelism(), MOST_WORKERS_BY_DEFAULT),
    addsLanes: options.concurrency === undefined,
    bails: options.bail ?? false,
    isVerbose: options.verbose ?? false,
    keepsFilesOf: options.keep ? 'all' : 'failed',
    logPath: env.TF_LOG_PATH ? resolve(root, env.TF_LOG_PATH) : undefined,
    timeoutSeconds: options.timeout,
    shard: options.shard,
    programFlags: programFlagsOf(options, root),
    repeatedFlags: [...repeatedFlagsOf(options, root), ...layerFlags],
    recordsByDefault: vcrModeOf(env) !== 'REPLAYING',
  };
}
