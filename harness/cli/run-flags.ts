// The flags of the commands that run Terraform, and the settings that they come to.
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../model/errors.ts';
import { MODES, type Mode, type Shard } from '../model/result.ts';
import type { RunSettings } from '../runner/settings.ts';
import type { RouteName } from '../session/route.ts';
import { wholeNumber } from './whole-number.ts';

export interface RecorderFlags {
  mode?: Mode;
  upstream?: string;
  provider?: string[];
  terraform?: string;
  route?: RouteName;
}

export interface RunFlags extends RecorderFlags {
  grep?: RegExp;
  allow?: string[];
  onlyFailing?: boolean;
  concurrency?: number;
  timeout?: number;
  shard?: Shard;
  cold?: boolean;
}

/** More providers than this at once gain little, and each takes 200 MB. */
const MOST_WORKERS_BY_DEFAULT = 8;

function addProvider(text: string, earlier: string[] = []): string[] {
  if (!/^[^=]+=./.test(text)) throw new InvalidArgumentError('Write NAME=VERSION or NAME=PATH.');
  return [...earlier, text];
}

function addWords(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((word) => word.trim().toLowerCase() || [])];
}

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > count) throw new InvalidArgumentError('Write I/N, with I from 1 to N.');
  return { index, count };
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch {
    throw new InvalidArgumentError('It is not a regular expression.');
  }
}

const oneOf = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);

export const addProgramFlags = (command: Command): Command =>
  command
    .option('--provider <name=version|path>', 'a release or a build of a provider; may be repeated', addProvider)
    .option('--terraform <version|path>', 'a release of Terraform, or a terraform or tofu binary')
    .addOption(oneOf('--route <route>', 'how requests reach tfvcr (default: proxy on Linux)', ['proxy', 'endpoints']));

export const addRecorderFlags = (command: Command): Command =>
  addProgramFlags(
    command
      .addOption(oneOf('--mode <mode>', 'replay unless VCR_MODE says otherwise', MODES))
      .option('--upstream <cloud|emulator|url>', 'where record and live send requests (default: cloud)'),
  );

export const addSelectionFlags = (command: Command): Command =>
  command
    .argument('[file...]', 'suites, Go test files, or folders of them (default: suites/)')
    .option('--grep <regex>', 'only tests whose name matches', parsePattern)
    .option('--allow <words>', 'run manual-only tests that require no more than this, such as gpu,allowlist', addWords)
    .option('--shard <i/n>', 'only the i-th of n parts', parseShard);

export const addRunFlags = (command: Command): Command =>
  addRecorderFlags(addSelectionFlags(command))
    .option('--concurrency <number>', 'tests at a time (default: one for each core, up to 8)', wholeNumber(1, 256))
    .option('--timeout <seconds>', 'the time limit of each test', wholeNumber(1, 86_400))
    .option('--cold', 'let Terraform start the provider for every command');

function modeFromEnvironment(): Mode {
  const given = process.env.VCR_MODE?.trim() || 'REPLAYING';
  const mode = new Map<string, Mode>([
    ['REPLAYING', 'replay'],
    ['RECORDING', 'record'],
  ]).get(given.toUpperCase());
  if (mode === undefined) throw new UsageError(`VCR_MODE is "${given}", but it takes REPLAYING or RECORDING.`);
  return mode;
}

export const cassettesFolder = (): string => resolve(process.env.VCR_PATH?.trim() || 'cassettes');

export async function settingsFromFlags(flags: RunFlags): Promise<RunSettings> {
  const [{ loadConfig }, { createPrograms }] = await Promise.all([
    import('../suite/config.ts'),
    import('../terraform/install/programs.ts'),
  ]);
  const root = process.cwd();
  const user = { ...process.env };
  const config = await loadConfig(root);
  const given = (flags.provider ?? []).map((it) => [it.slice(0, it.indexOf('=')), it.slice(it.indexOf('=') + 1)]);
  const providers = [...Object.entries(config.providers ?? {}), ...given];
  return {
    root,
    cassettesFolder: cassettesFolder(),
    config,
    user,
    programs: createPrograms({ env: user, root, progress: (line) => console.error(line) }),
    mode: flags.mode ?? (flags.onlyFailing ? 'record' : modeFromEnvironment()),
    upstream: flags.upstream ?? 'cloud',
    onlyFailing: flags.onlyFailing,
    allow: flags.allow ?? [],
    terraform: flags.terraform ?? config.terraform,
    providers: Object.fromEntries(providers.map(([name = '', choice = '']) => [name.trim().toLowerCase(), choice])),
    cold: flags.cold ?? false,
    // Go ignores SSL_CERT_FILE on macOS and Windows.
    route: flags.route ?? (['darwin', 'win32'].includes(process.platform) ? 'endpoints' : 'proxy'),
    concurrency: flags.concurrency ?? Math.min(availableParallelism(), MOST_WORKERS_BY_DEFAULT),
    timeoutSeconds: flags.timeout,
    shard: flags.shard,
    programFlags: [
      ...(flags.provider ?? []).flatMap((it) => ['--provider', it]),
      ...(flags.terraform ? ['--terraform', flags.terraform] : []),
      ...(flags.route ? ['--route', flags.route] : []),
      ...(flags.cold ? ['--cold'] : []),
    ],
  };
}
