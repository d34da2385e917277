// The providers that a compiled test's configs use, and that the test does not serve itself.
import type { Outline } from '../../hcl/outline.ts';
import type { Environment } from '../../model/environment.ts';
import type { Session } from '../../session/session.ts';
import { writeCliConfig } from '../../terraform/mirror.ts';
import { reattachment } from '../../terraform/warm/provider.ts';
import { type Attachments, attachmentsIn } from '../../terraform/warm/test-providers.ts';
import { Generators } from '../generators.ts';
import { type ChosenProgram, chooseProvider, programFor } from '../providers.ts';
import type { Toolchain } from '../settings.ts';
import type { Worker } from '../worker.ts';

export class OtherProviders {
  readonly generators: Generators;
  readonly #folder: string;
  readonly #toolchain: Toolchain;
  /** Of all steps so far, by address, because the state still holds the resources of earlier ones. */
  readonly #programs = new Map<string, ChosenProgram>();
  #cliConfig: string | undefined;

  constructor(folder: string, session: Session, toolchain: Toolchain, worker: Worker) {
    this.#folder = folder;
    this.#toolchain = toolchain;
    this.generators = new Generators(folder, session, toolchain.env, worker.janitor);
  }

  get programs(): ChosenProgram[] {
    return [...this.#programs.values()];
  }

  /** Whether Terraform has to start one of them. */
  get hasColdOnes(): boolean {
    return this.programs.some(({ sourceAddress }) => !this.generators.running.has(sourceAddress));
  }

  /**
   * Before an `init`. A step that pins a release is an upgrade test, so its pin wins. In a user's own folder the
   * user's choice does, and the lock file there is neither read nor written.
   */
  async install(modules: readonly Outline[], own: Attachments, isUsersFolder: boolean): Promise<void> {
    const toolchain = this.#toolchain;
    const isOwn = (address: string): boolean => Object.keys(own).some((it) => it.endsWith(`/${address}`));
    const pins = new Map(modules.flatMap((module) => [...module.pins]));
    for (const address of new Set(modules.flatMap(({ providers }) => providers))) {
      if (isOwn(address)) {
        this.#programs.delete(address);
        continue;
      }
      const pin = pins.get(address);
      const pinned = pin === undefined ? {} : { [address]: pin };
      const [first, second] = isUsersFolder ? [toolchain.providers, pinned] : [pinned, toolchain.providers];
      const choice = chooseProvider(address, { provider: '' }, { providers: first }, { providers: second });
      const program = await programFor(choice, toolchain);
      this.#programs.set(address, program);
      await this.generators.start([program]);
    }
    this.#cliConfig = await writeCliConfig(this.#folder, this.programs, { asOverrides: isUsersFolder });
  }

  /** `own` are the providers that the test serves. */
  variablesWith(own: Attachments): Environment {
    const all = { ...attachmentsIn(reattachment(this.generators.running)), ...own };
    return {
      TF_CLI_CONFIG_FILE: this.#cliConfig,
      TF_REATTACH_PROVIDERS: Object.keys(all).length > 0 ? JSON.stringify(all) : undefined,
    };
  }
}
