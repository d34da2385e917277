// Prepares each Terraform command of a compiled test: its program, its providers, and what it must keep secret.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Phase } from '../../cassette/cassette.ts';
import { markedForCommand } from '../../hcl/command-marks.ts';
import { filesOfModule } from '../../hcl/modules/tree.ts';
import { outlineOf } from '../../hcl/outline.ts';
import { textsOfModule } from '../../hcl/step-files.ts';
import type { Environment } from '../../model/environment.ts';
import type { Session } from '../../session/session.ts';
import { NO_GARBAGE_COLLECTION } from '../../terraform/environment.ts';
import type { TerraformProgram } from '../../terraform/install/programs.ts';
import { logVariables } from '../../terraform/log.ts';
import { childModuleFolders } from '../../terraform/modules.ts';
import { spawnTerraform } from '../../terraform/process.ts';
import type { ShimAnswer, TerraformCall } from '../../terraform/shim.ts';
import { readState, STATE_FILE, stateFileIn } from '../../terraform/state.ts';
import { Terraform } from '../../terraform/terraform.ts';
import { attachmentsIn, type Relayed, TestProviders } from '../../terraform/warm/test-providers.ts';
import { readText } from '../../text/file.ts';
import { replacementNoter } from '../checks/plan.ts';
import { secretsAmong } from '../generated.ts';
import { Marks } from '../marks.ts';
import { sensitivePathsOf } from '../providers.ts';
import type { Toolchain } from '../settings.ts';
import type { Worker } from '../worker.ts';
import { Folders } from './folders.ts';
import { OtherProviders } from './other-providers.ts';
import { isActing } from './steps.ts';

const NAMES_TYPES = /\.(tf|tofu|hcl)(\.json)?$/;
/** They need no provider's schema, or all of it. */
const NOT_RELAYED = ['providers', 'workspace', 'output', 'get'];

export class Preparer {
  readonly folders: Folders;
  readonly others: OtherProviders;
  /** The program of the last command. */
  terraform: TerraformProgram | undefined;
  readonly #session: Session;
  readonly #toolchain: Toolchain;
  readonly #worker: Worker;
  readonly #own: TestProviders;
  readonly #marks: Marks;
  /** Every word of the configs so far. The relay shows Terraform only the types among them. */
  readonly #words = new Set<string>();
  /** The last command's, for each folder. */
  readonly #relayed = new Map<string, Relayed>();
  readonly #ended = new AbortController();
  #isDestroying = false;

  constructor(home: string, session: Session, toolchain: Toolchain, worker: Worker) {
    this.folders = new Folders(home);
    this.others = new OtherProviders(home, session, toolchain, worker);
    this.#session = session;
    this.#toolchain = toolchain;
    this.#worker = worker;
    this.#own = new TestProviders(home);
    this.#marks = new Marks(session.recorder, session);
  }

  async prepare(call: TerraformCall, phase: Phase): Promise<ShimAnswer> {
    const { programs, terraform, cold } = this.#toolchain;
    const { command, folder } = call;
    this.terraform = await programs.terraform(terraform ?? (call.calledAs === 'tofu' ? 'opentofu' : undefined));
    const binary = this.terraform.path;
    if (command === 'version') return { binary, variables: {} };
    this.folders.visit(folder);
    this.#learnState(folder);

    const own = attachmentsIn(call.env.TF_REATTACH_PROVIDERS);
    if (command === 'init') {
      await this.#install(call, binary);
      return { binary, variables: this.others.variablesWith(own), args: ['-get=false'] };
    }
    if (NOT_RELAYED.includes(command)) return { binary, variables: this.others.variablesWith(own) };

    this.#learnWords(call);
    this.#relayed.get(folder)?.close();
    const relayed = await this.#own.relay(own, this.#words);
    this.#relayed.set(folder, relayed);
    const variables = {
      ...this.others.variablesWith(cold ? own : relayed.attachments),
      ...(!cold && !this.others.hasColdOnes && NO_GARBAGE_COLLECTION),
    };
    if (isActing(call)) {
      const beside = this.#terraformIn(folder, binary, { ...call.env, ...variables });
      await this.#learnMarks(call, relayed, beside);
      await this.#noteReplacements(call, phase, beside);
      await this.#keepFiles(folder, phase);
    }
    this.#session.journal.startCommand([command, ...call.args]);
    return { binary, variables: { ...variables, ...logVariables(this.#toolchain.env, this.#worker.folder) } };
  }

  stopOwnCommands(): void {
    this.#ended.abort();
  }

  /** What is in the states at the end may be in the traffic too. */
  async close(): Promise<void> {
    for (const { folder } of this.folders.fullStates()) this.#learnState(folder);
    for (const relayed of this.#relayed.values()) relayed.close();
    await this.others.generators.stop();
  }

  /** Modules are downloaded with the user's own access, and so past the proxy. */
  async #install(call: TerraformCall, binary: string): Promise<void> {
    const { folder, env } = call;
    const root = await outlineOf(textsOfModule(folder));
    const downloading = { ...this.#toolchain.env, CHECKPOINT_DISABLE: '1', TF_DATA_DIR: env.TF_DATA_DIR };
    if (root.hasModules) await this.#terraformIn(folder, binary, downloading).get();
    const children = await Promise.all(childrenOf(call).map((child) => outlineOf(textsOfModule(child))));
    const own = attachmentsIn(env.TF_REATTACH_PROVIDERS);
    await this.others.install([root, ...children], own, this.folders.isUsers(folder));
    if (!this.folders.isOfImport(folder)) this.#own.forget();
  }

  #learnWords(call: TerraformCall): void {
    for (const folder of [call.folder, ...childrenOf(call)]) {
      const texts = readdirSync(folder).flatMap((name) => (NAMES_TYPES.test(name) ? readText(join(folder, name)) : []));
      for (const [word] of texts.join('\n').matchAll(/[\w-]+/g)) this.#words.add(word);
    }
  }

  /** Go removes its folder when it ends, so the files are kept before each command, up to the destroy. */
  async #keepFiles(folder: string, phase: Phase): Promise<void> {
    if (this.#isDestroying) return;
    this.#isDestroying = phase === 'destroy';
    const moduleFolder = this.folders.isUsers(folder) ? folder : undefined;
    const config = filesOfModule(folder);
    const { isWhole } = await outlineOf([...config.values()]);
    this.#session.journal.snapshot = { config, moduleFolder, isParsed: isWhole, state: stateFileIn(folder) };
  }

  #learnState(folder: string): void {
    const state = readState(join(folder, STATE_FILE));
    for (const secret of secretsAmong(state)) this.#session.recorder.scrubber.addSecret(secret);
    this.#marks.learnState(state);
  }

  async #learnMarks(call: TerraformCall, relayed: Relayed, terraform: Terraform): Promise<void> {
    const { args, folder, env } = call;
    const paths = new Map([
      ...(await sensitivePathsOf(this.others.programs, this.#toolchain)),
      ...relayed.sensitivePaths(),
    ]);
    const planFile = planFileIn(call);
    const words = [...args.filter((it) => it !== planFile), ...childrenOf(call)];
    this.#marks.learnConfig(await markedForCommand(words, { root: folder, env }, paths), paths);
    if (planFile && this.#marks.needsPlan)
      await this.#marks.learnPlan({ showPlan: () => terraform.showPlan(planFile) });
  }

  async #noteReplacements(call: TerraformCall, phase: Phase, terraform: Terraform): Promise<void> {
    const note = replacementNoter(this.#session.replacements, phase);
    const planFile = planFileIn(call);
    if (note && planFile) note((await terraform.showPlan(planFile)).entries);
  }

  /** For the commands that tfvcr runs beside the test's own. */
  #terraformIn(cwd: string, binary: string, env: Environment): Terraform {
    const { janitor } = this.#worker;
    const { signal } = this.#ended;
    return new Terraform({
      folder: () => cwd,
      spawn: (args) => spawnTerraform({ binary, args, cwd, env, signal, graceMs: 0, janitor }),
    });
  }
}

const childrenOf = ({ folder, env }: TerraformCall): string[] => childModuleFolders(folder, env.TF_DATA_DIR);

/** The last argument of an apply, unless that is a flag or a flag's value. */
function planFileIn({ command, args }: TerraformCall): string | undefined {
  if (command !== 'apply') return undefined;
  const last = args.at(-1);
  const isValue = /^-(var|var-file|target|replace|state)$/.test(args.at(-2) ?? '');
  return isValue || last?.startsWith('-') ? undefined : last;
}
