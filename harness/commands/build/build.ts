// Builds a provider from its checkout, or finds that build in the cache.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { folderToBuild, hasMainPackage } from '../../analysis/go-module.ts';
import { UsageError } from '../../model/errors.ts';
import { LOG_INTERVAL_MS } from '../../render/activity.ts';
import { typeOf } from '../../runner/providers.ts';
import { cacheFolderOf, keepNewest, markAsUsed } from '../../terraform/install/cache.ts';
import type { Programs } from '../../terraform/install/programs.ts';
import { EXE, PROVIDER_PREFIX } from '../../terraform/install/release.ts';
import { counted } from '../../text/markdown.ts';
import type { Caller } from '../caller.ts';
import { type BuildTarget, type GoRunner, withGo } from './go-runner.ts';
import { readSources, type Sources } from './sources.ts';

/** How many entries each folder of the cache keeps. Every build brings a schema and its sensitive paths with it. */
const MOST_ENTRIES = { builds: 8, schemas: 32, sensitive: 32 };

const cacheOf = ({ env, root }: Caller): string => cacheFolderOf(env, root);

const inCache = <T>(target: BuildTarget, caller: Caller, work: (go: GoRunner) => Promise<T>): Promise<T> =>
  withGo(target, join(cacheOf(caller), 'building'), caller, work);

const describe = ({ name, base }: BuildTarget): string =>
  base ? `${name} at the base, ${base.base.slice(0, 10)}` : `${name} from the work tree`;

/** The same for two targets that make the same binary. Nothing is compiled. */
export const digestOfTarget = (target: BuildTarget, caller: Caller): Promise<string> =>
  inCache(target, caller, async (go) => (await readSources(go.ask, target.base, go.scratch)).digest);

/** The path of the binary. Throws a BuildFailure where it does not compile. */
export function buildProvider(target: BuildTarget, caller: Caller): Promise<string> {
  const cache = cacheOf(caller);
  const binaryOf = ({ digest }: Sources): string => join(cache, 'builds', digest, PROVIDER_PREFIX + target.name + EXE);
  return inCache(target, caller, async (go) => {
    let sources = await readSources(go.ask, target.base, go.scratch);
    if (existsSync(binaryOf(sources))) console.error(`Using the cached build of ${describe(target)}`);
    while (!existsSync(binaryOf(sources))) {
      const binary = binaryOf(sources);
      const draft = join(go.scratch, basename(binary));
      await compile(target, go, sources, draft);
      // A file that was saved meanwhile may be in the binary, which then is not what its digest says.
      sources = await readSources(go.ask, target.base, go.scratch);
      if (binaryOf(sources) === binary) addToCache(draft, binary, cache);
      else console.error('The sources changed during the build.');
    }
    markAsUsed(dirname(binaryOf(sources)));
    return binaryOf(sources);
  });
}

async function compile(target: BuildTarget, go: GoRunner, { flags }: Sources, binary: string): Promise<void> {
  console.error(`Building ${describe(target)}`);
  const started = performance.now();
  let packages = 0;
  const progress = (): string =>
    `${counted(packages, 'package')} compiled in ${Math.round((performance.now() - started) / 1000)} s`;
  const timer = setInterval(() => console.error(`  … ${progress()}`), LOG_INTERVAL_MS);
  try {
    await go.build(flags, binary, () => {
      packages += 1;
    });
  } finally {
    clearInterval(timer);
  }
  console.error(`  Built: ${progress()}`);
}

function addToCache(draft: string, binary: string, cache: string): void {
  mkdirSync(dirname(binary), { recursive: true });
  renameSync(draft, binary);
  for (const [folder, count] of Object.entries(MOST_ENTRIES)) keepNewest(join(cache, folder), count);
}

/** Programs for which a provider may also be `build:FOLDER`. It is built when it is first asked for. */
export function withBuilds(programs: Programs, caller: Caller): Programs {
  const binaries = new Map<string, Promise<string>>();
  return {
    ...programs,
    async provider(name, choice) {
      const folder = folderToBuild(choice, caller.root);
      if (folder === undefined) return programs.provider(name, choice);
      if (!existsSync(join(folder, 'go.mod')) || !hasMainPackage(folder)) {
        throw new UsageError(`${choice}: ${folder} is not the top of a provider's source, with go.mod and main.go.`);
      }
      const binary = binaries.get(folder) ?? buildProvider({ name: typeOf(name), folder }, caller);
      binaries.set(folder, binary);
      return programs.provider(name, await binary);
    },
  };
}
