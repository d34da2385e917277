// Lays a step's files out in a temporary folder.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cloudOfProvider } from '../clouds/clouds.ts';
import type { Outline } from '../hcl/outline.ts';
import { folderOfStep, isTerraformFile } from '../hcl/step-files.ts';
import type { ConfigStep, TestCase } from '../model/test.ts';
import { levelsUpIn, shadowFolder } from '../terraform/shadow.ts';
import { STATE_FILE } from '../terraform/state.ts';
import { parseJson } from '../text/json.ts';
import { typeOf } from './providers.ts';

const RELATIVE_PATH = /"\.\.?[/"]|\bpath\.(module|root|cwd)\b|\b(template)?file\w*\(/;

export class Layout {
  readonly #home: string;
  /** Which of the user's folders is linked into `cwd`, and how. */
  #shadowed: string | undefined;
  #folderCount = 0;
  /** Where Terraform runs. */
  cwd: string;

  constructor(home: string) {
    this.#home = home;
    this.cwd = join(home, 'config');
    mkdirSync(this.cwd, { recursive: true });
  }

  /** Whether the user's own files are in the folder. */
  get hasUserFiles(): boolean {
    return this.#shadowed !== undefined;
  }

  /** A config step gets the files beside its suite only where it refers to one. */
  place(step: ConfigStep, test: TestCase, texts: readonly string[]): void {
    const text = texts.join('\n');
    const isModule = step.config === undefined;
    const levelsUp = levelsUpIn(text);
    const folder = isModule || RELATIVE_PATH.test(text) ? folderOfStep(step, test) : undefined;
    const shadowed = folder && `${isModule} ${levelsUp} ${folder}`;
    if (shadowed !== this.#shadowed) {
      this.#folderCount += 1;
      const next = join(this.#home, `config-${this.#folderCount}`);
      const isWanted = (name: string): boolean => isModule || !(isTerraformFile(name) || /\.tfvars\b/.test(name));
      mkdirSync(next);
      this.#moveTo(folder ? shadowFolder(folder, next, { levelsUp, isWanted }) : next);
      this.#shadowed = shadowed;
    }
    if (step.config !== undefined) this.#writeConfig(step.config.replace(/^\uFEFF/, ''));
    // Terraform reads variable files in the order of their names, so this one wins over a module's own.
    this.#write('zz-tfvcr.auto.tfvars.json', step.variables && JSON.stringify(step.variables));
  }

  /** Adds what a config may leave out, and keeps a module from its real backend. */
  complete(root: Outline, modules: readonly Outline[]): void {
    const configured = modules.flatMap(({ configurations }) => configurations.filter(({ isAlias }) => !isAlias));
    const blocks = [...new Set(modules.flatMap(({ providers }) => providers))]
      .filter((address) => !configured.some(({ provider }) => provider === address))
      .flatMap((address) => cloudOfProvider(typeOf(address))?.providerBlock ?? []);
    this.#write('tfvcr-providers.tf', blocks.join('\n') || undefined);
    this.#write('tfvcr_override.tf', root.hasBackend ? 'terraform {\n  backend "local" {}\n}\n' : undefined);
  }

  forgetProviders(): void {
    rmSync(join(this.cwd, '.terraform.lock.hcl'), { force: true });
    rmSync(join(this.cwd, '.terraform', 'providers'), { recursive: true, force: true });
  }

  #writeConfig(config: string): void {
    const isJson = parseJson(config) !== undefined;
    this.#write('main.tf', isJson ? undefined : config);
    this.#write('main.tf.json', isJson ? config : undefined);
  }

  #moveTo(cwd: string): void {
    if (existsSync(join(this.cwd, STATE_FILE))) renameSync(join(this.cwd, STATE_FILE), join(cwd, STATE_FILE));
    this.cwd = cwd;
  }

  #write(name: string, content: string | undefined): void {
    // The old file is removed first, since writing through a link would change the user's own file.
    rmSync(join(this.cwd, name), { force: true });
    if (content !== undefined) writeFileSync(join(this.cwd, name), content);
  }
}
