// Lays a step's files out in a temporary folder.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { cloudOfProvider } from '../clouds/clouds.ts';
import { quoteHcl, withSources } from '../hcl/modules/calls.ts';
import { TEST_FILE_EXTENSION } from '../hcl/modules/own-tests.ts';
import { isFolder, isTerraformFile, type Module, type ModuleTree } from '../hcl/modules/tree.ts';
import type { Outline } from '../hcl/outline.ts';
import { CONFIG_FILE } from '../hcl/step-files.ts';
import type { LoadedStep } from '../model/test.ts';
import { levelsUpIn, shadowFolders } from '../terraform/shadow.ts';
import { STATE_FILE } from '../terraform/state.ts';
import { parseJson } from '../text/json.ts';
import { lineageOf, pathFrom } from '../text/paths.ts';
import { typeOf } from './providers.ts';

const RELATIVE_PATH = /"\.\.?[/"]|\bpath\.(module|root|cwd)\b|\b(template)?file\w*\(/;
/** What an earlier use of Terraform left in a folder. */
const LEFT_BY_TERRAFORM = /^(\.terraform.*|terraform\.tfstate.*)$/;

const textOf = ({ files }: Module): string => [...files.values()].join('\n');

/** The files in which a call must be pointed to another folder than its source names, with their new texts. */
function redirectedFiles({ folder, files, calls }: Module): Map<string, string> {
  const redirected = calls.flatMap((call) => {
    const isAsWritten = call.source?.startsWith('.') && resolve(folder, call.source) === call.folder;
    return call.folder === undefined || isAsWritten ? [] : [[call, `./${pathFrom(folder, call.folder)}`] as const];
  });
  const names = new Set(redirected.map(([{ file }]) => file));
  const sourcesIn = (name: string) => new Map(redirected.filter(([{ file }]) => file === name));
  return new Map([...names].map((name) => [name, withSources(files.get(name) ?? '', sourcesIn(name))]));
}

/** A config step gets the files beside its suite only where it refers to one. */
function foldersToShadow(step: LoadedStep, tree: ModuleTree): string[] {
  const [root] = tree;
  if (step.config !== undefined && tree.length === 1 && !RELATIVE_PATH.test(step.config)) return [];
  const ofTests = ['tests', dirname(step.testFile ?? '')].map((name) => join(root.folder, name)).filter(isFolder);
  return [...tree.flatMap((module) => lineageOf(module.folder, levelsUpIn(textOf(module)))), ...ofTests];
}

/** The old file is removed first, since writing through a link would change the user's own file. */
function replaceFile(file: string, content: string | undefined): void {
  rmSync(file, { force: true });
  if (content !== undefined) writeFileSync(file, content);
}

/** Makes the folder in which Terraform runs until a step needs the user's own files, and gives its path. */
export function makeFirstCwd(home: string): string {
  const cwd = join(home, 'config');
  mkdirSync(cwd, { recursive: true });
  return cwd;
}

export class Layout {
  readonly #home: string;
  /** Which of the user's folders are linked into `cwd` and around it, and how. */
  #shadowed: string | undefined;
  #folderCount = 0;
  /** Where Terraform runs. */
  cwd: string;

  constructor(home: string) {
    this.#home = home;
    this.cwd = makeFirstCwd(home);
  }

  /** Whether the user's own files are in the folder. */
  get hasUserFiles(): boolean {
    return this.#shadowed !== undefined;
  }

  place(step: LoadedStep, tree: ModuleTree): void {
    const [root] = tree;
    const isModule = step.config === undefined;
    const folders = foldersToShadow(step, tree);
    const redirected = tree.map((module) => [module.folder, redirectedFiles(module)] as const);
    const usersOwn = redirected.slice(isModule ? 0 : 1).map(([folder, files]) => [folder, [...files]] as const);
    const shadowed = folders.length > 0 ? JSON.stringify([isModule, step.testFile, folders, usersOwn]) : undefined;
    if (shadowed !== this.#shadowed) {
      const shadowOf = this.#shadow(folders, root.folder, step);
      for (const [folder, files] of usersOwn) {
        for (const [name, text] of files) replaceFile(join(shadowOf(folder), name), text);
      }
      this.#moveTo(shadowOf(root.folder));
      this.#shadowed = shadowed;
    }
    if (!isModule) this.#writeConfig(redirected[0]?.[1].get(CONFIG_FILE) ?? textOf(root));
    // Terraform reads variable files in the order of their names, so this one wins over a module's own.
    this.#write('zz-tfvcr.auto.tfvars.json', step.variables && JSON.stringify(step.variables));
  }

  /** Adds what a config may leave out, keeps a module from its real backend, and marks some outputs as sensitive. */
  complete(root: Outline, modules: readonly Outline[], outputsToMark: readonly string[]): void {
    const configured = modules.flatMap(({ configurations }) => configurations.filter(({ isAlias }) => !isAlias));
    const blocks = [...new Set(modules.flatMap(({ providers }) => providers))]
      .filter((address) => !configured.some(({ provider }) => provider === address))
      .flatMap((address) => cloudOfProvider(typeOf(address))?.providerBlock ?? []);
    this.#write('tfvcr-providers.tf', blocks.join('\n') || undefined);
    const overrides = [
      ...(root.hasBackend ? ['terraform {\n  backend "local" {}\n}\n'] : []),
      ...outputsToMark.map((name) => `output ${quoteHcl(name)} {\n  sensitive = true\n}\n`),
    ];
    this.#write('tfvcr_override.tf', overrides.join('') || undefined);
  }

  forgetProviders(): void {
    rmSync(join(this.cwd, '.terraform.lock.hcl'), { force: true });
    rmSync(join(this.cwd, '.terraform', 'providers'), { recursive: true, force: true });
  }

  /** Gives a function from a user's folder to its shadow. */
  #shadow(folders: readonly string[], root: string, { config, testFile }: LoadedStep): (folder: string) => string {
    this.#folderCount += 1;
    const next = join(this.#home, `config-${this.#folderCount}`);
    mkdirSync(next);
    function isWanted(folder: string, name: string): boolean {
      // `init` reads every test file, and wants its modules and providers.
      if (TEST_FILE_EXTENSION.test(name)) return join(folder, name) === join(root, testFile ?? '');
      if (folder !== root) return true;
      const isOfOtherConfig = config !== undefined && (isTerraformFile(name) || /\.tfvars\b/.test(name));
      return !LEFT_BY_TERRAFORM.test(name) && !isOfOtherConfig;
    }
    return folders.length > 0 ? shadowFolders(folders, next, isWanted) : () => next;
  }

  #writeConfig(config: string): void {
    const isJson = parseJson(config) !== undefined;
    this.#write(CONFIG_FILE, isJson ? undefined : config);
    this.#write(`${CONFIG_FILE}.json`, isJson ? config : undefined);
  }

  #moveTo(cwd: string): void {
    if (existsSync(join(this.cwd, STATE_FILE))) renameSync(join(this.cwd, STATE_FILE), join(cwd, STATE_FILE));
    this.cwd = cwd;
  }

  #write(name: string, content: string | undefined): void {
    replaceFile(join(this.cwd, name), content);
  }
}
