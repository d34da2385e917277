// Both sides of a change to a repository's modules, with the configs that call them on each.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { openExpressionReader, type ReadExpression } from '../../hcl/expression.ts';
import { isForShowOrTest, ownSources } from '../../hcl/modules/folders.ts';
import type { ModuleMap } from '../../hcl/modules/sources.ts';
import type { TestCase } from '../../model/test.ts';
import { isInside, lineageOf } from '../../text/paths.ts';
import type { RepositoryChange } from '../git/change.ts';
import { checkOutBase, type Repository, topOf } from '../git/repository.ts';
import { type OwnModules, readModules } from './modules.ts';
import { type ReadUse, useReader } from './reach.ts';
import { type ModuleSide, type Use, usesOn } from './uses.ts';

export interface ReadSide extends ModuleSide {
  modules: OwnModules;
  /** `modules` of the config and the repository's own sources, with this side's folders. */
  sources: ModuleMap;
  uses: ReadUse[];
  readUse(use: Use): Promise<ReadUse>;
}

export interface ModuleChange {
  repository: Repository;
  base: ReadSide;
  head: ReadSide;
  /** The paths of the modules that have a changed file, on either side. */
  changed: string[];
  /** Those of them in which more than the README changed. */
  rewritten: string[];
  read: ReadExpression;
}

/** What a module is made of, or is described in. */
export const MODULE_FILE = /\.(tf|tofu|tftpl|tpl|tmpl|lock\.hcl|(tf|tofu)\.json|sh)$|(^|\/)readme\.(md|markdown)$/i;

/** A file belongs to the nearest module above it. */
function changedModules(repository: Repository, paths: readonly string[], sides: readonly ReadSide[]): string[] {
  const files = paths
    .filter((path) => MODULE_FILE.test(path) && !isForShowOrTest(path))
    .map((path) => join(repository.folder, path));
  const owners = sides.flatMap(({ modules, locate }) => {
    const pathOf = new Map([...modules.values()].map(({ folder, path }) => [folder, path]));
    return files.flatMap((file) => lineageOf(locate(file)).flatMap((folder) => pathOf.get(folder) ?? [])[0] ?? []);
  });
  return [...new Set(owners)].sort();
}

/** The base's files last as long as `work` does. */
export async function withModuleChange<T>(
  change: RepositoryChange,
  { tests, modules: configured }: { tests: readonly TestCase[]; modules: ModuleMap },
  work: (change: ModuleChange) => Promise<T>,
): Promise<T> {
  const { repository } = change;
  const top = await topOf(repository);
  const read = await openExpressionReader();
  const named = { ...(await ownSources(repository.folder)), ...configured };
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tfvcr-')));
  const emptyFolder = join(scratch, 'empty');

  async function readSide(ownTop: string): Promise<ReadSide> {
    const locate = (path: string): string => (isInside(path, top) ? join(ownTop, relative(top, path)) : path);
    const side = { folder: locate(repository.folder), locate, emptyFolder };
    const modules = await readModules(ownTop, side.folder);
    const sources = Object.fromEntries(Object.entries(named).map(([source, folder]) => [source, locate(folder)]));
    const isOwn = (folder: string): boolean => [...modules.values()].some((it) => it.folder === folder);
    const readUse = useReader({ read, modules: sources, isOwn });
    const uses: ReadUse[] = [];
    for (const use of await usesOn(side, tests)) uses.push(await readUse(use));
    return { ...side, modules, sources, uses, readUse };
  }

  try {
    const baseTop = join(scratch, 'base');
    mkdirSync(emptyFolder);
    mkdirSync(join(baseTop, relative(top, repository.folder)), { recursive: true });
    await checkOutBase(repository, baseTop);
    const sides = { base: await readSide(baseTop), head: await readSide(top) };
    const changed = changedModules(repository, change.paths, Object.values(sides));
    const code = change.paths.filter((path) => !/\.(md|markdown)$/i.test(path));
    const rewritten = changedModules(repository, code, Object.values(sides));
    return await work({ repository, ...sides, changed, rewritten, read });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
