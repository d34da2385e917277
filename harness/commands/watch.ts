// `tfvcr run --watch`: runs again when a test, a module, a cassette or a provider's binary changes.
import { once } from 'node:events';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { isBug, messageOf, UsageError } from '../model/errors.ts';
import { isGoTest, type TestCase } from '../model/test.ts';
import { printableLine } from '../render/plain-text.ts';
import type { RunSettings } from '../runner/settings.ts';
import { versionIn } from '../terraform/install/programs.ts';
import { isInside, pathFrom } from '../text/paths.ts';
import type { Verdict } from '../verdict/verdict.ts';
import type { Caller } from './caller.ts';

/** What tests are made of. Anything else, such as a log or a state, may be written by the run itself. */
const SOURCE_FILE = /\.([mc]?[jt]s|go|mod|tf|tofu|hcl|tfvars|(tf|tfvars)\.json|tftpl|tpl|tmpl|ya?ml|sh)$/i;
const CASSETTE_FILE = /\.har$/;
const SKIPPED_NAME = /^(\.|node_modules$|vendor$)/;
/** An editor or a compiler writes a file in several goes. */
const SETTLE_MS = 300;

/** Which of the selected tests to run. */
export type Narrowing = (tests: TestCase[], settings: RunSettings) => TestCase[];

/** A change to a suite, a test file or a cassette affects only its own tests. Any other file may be shared. */
function affectedBy(changed: ReadonlySet<string>): Narrowing {
  return (tests, { root, store }) => {
    const ownFilesOf = (test: TestCase): string[] => [
      // The files of a Go package share their helpers, and an example may be called by another.
      ...(isGoTest(test) || test.file.endsWith('.tf') ? [] : [test.file]),
      resolve(root, store.pathOf(test)),
    ];
    const own = new Set(tests.flatMap(ownFilesOf));
    const isShared = [...changed].some((file) => !own.has(file) && !CASSETTE_FILE.test(file));
    return isShared ? tests : tests.filter((test) => ownFilesOf(test).some((file) => changed.has(file)));
  };
}

/** The binaries and the source folders that the flags and the config name. */
function localProvidersOf({ providers, root }: RunSettings): string[] {
  const paths = Object.values(providers).filter((choice) => versionIn(choice) === undefined);
  return paths.map((choice) => resolve(root, choice.replace(/^build:/, '')));
}

/** Calls `onChange` with each absolute path. Gives the function that ends the watch. */
async function watchFiles(
  files: readonly string[],
  settings: RunSettings,
  onChange: (path: string) => void,
): Promise<() => Promise<void>> {
  const { root, mode, modules, cassettesFolder } = settings;
  const providers = localProvidersOf(settings);
  const given = files.map((file) => resolve(root, SOURCE_FILE.test(file) ? join(file, '..') : file));
  const folders = [root, cassettesFolder, ...given, ...Object.values(modules), ...providers];
  // A compiler replaces a binary, so it is its folder that has to be watched.
  const aroundProviders = providers.map((path) => dirname(path));
  const leadsToProvider = (path: string): boolean => providers.some((provider) => isInside(provider, path));
  const isWanted = (path: string): boolean =>
    providers.includes(path) || SOURCE_FILE.test(path) || (mode === 'replay' && CASSETTE_FILE.test(path));

  const watcher = watch([...new Set([...folders, ...aroundProviders])], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    followSymlinks: true,
    ignored(path, stats) {
      if (folders.includes(path) || leadsToProvider(path)) return false;
      const isAround = !folders.some((folder) => isInside(path, folder));
      return isAround || SKIPPED_NAME.test(basename(path)) || (stats?.isFile() === true && !isWanted(path));
    },
  });
  watcher.on('all', (_event, path) => {
    if (isWanted(path)) onChange(path);
  });
  await once(watcher, 'ready');
  watcher.on('error', (error) => console.error(`Warning: a file cannot be watched: ${messageOf(error)}`));
  return () => watcher.close();
}

/** Until it is interrupted. Gives the last verdict, if the last run came to one. */
export async function runOnChanges(
  files: readonly string[],
  settings: RunSettings,
  caller: Caller,
  run: (narrow?: Narrowing) => Promise<Verdict | undefined>,
): Promise<Verdict> {
  if (settings.mode !== 'replay' && settings.upstream !== 'emulator') {
    throw new UsageError(
      '--watch would make real resources at every save. Use it in replay, or with --upstream emulator.',
    );
  }
  let changed = new Set<string>();
  let changedAt = 0;
  let isStopped = false;
  function stop(): void {
    isStopped = true;
  }
  const stopListening = caller.onSignal(stop);
  process.stdout.once('error', stop);
  const stopWatching = await watchFiles(files, settings, (path) => {
    changed.add(path);
    changedAt = performance.now();
  });

  let verdict: Verdict | undefined;
  let narrow: Narrowing | undefined;
  try {
    while (!isStopped) {
      try {
        verdict = (await run(narrow)) ?? verdict;
      } catch (error) {
        if (isBug(error)) throw error;
        console.error(`tfvcr: ${messageOf(error)}`);
        verdict = undefined;
      }
      if (!isStopped) console.error('\nWaiting for a change. Ctrl-C ends the watch.');
      while (!isStopped && (changed.size === 0 || performance.now() - changedAt < SETTLE_MS)) await sleep(50);
      if (isStopped) break;
      const names = [...changed].map((path) => pathFrom(settings.root, path));
      console.error(printableLine(`\nChanged: ${names.slice(0, 3).join(', ')}${names.length > 3 ? ' and more' : ''}`));
      // After a run that could not start, no test has a verdict.
      narrow = verdict && affectedBy(changed);
      changed = new Set();
    }
  } finally {
    stopListening();
    await stopWatching();
  }
  if (verdict === undefined) throw new UsageError('the last run came to no verdict.');
  return verdict;
}
