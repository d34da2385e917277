// The `random`, `time` and `tls` providers behind a relay, for a run whose state is not enough to repeat their values.
import { join } from 'node:path';
import type { Environment } from '../model/environment.ts';
import type { Session } from '../session/session.ts';
import { childEnvironment } from '../terraform/environment.ts';
import type { ProviderProgram } from '../terraform/install/programs.ts';
import type { Janitor } from '../terraform/janitor.ts';
import { startWarmProvider, type WarmProvider } from '../terraform/warm/provider.ts';
import type { ApplyHook } from '../terraform/warm/relay.ts';
import { type Applies, applyHookFor } from './applies.ts';
import { GENERATING_PROVIDERS } from './generated.ts';

export class Generators {
  /** What they answered, for the cassette. */
  readonly applies: Applies = {};
  /** By source address. */
  readonly running = new Map<string, WarmProvider>();
  readonly #folder: string;
  readonly #env: Environment;
  readonly #janitor: Janitor;
  readonly #onApply: ApplyHook;

  constructor(folder: string, session: Session, env: Environment, janitor: Janitor) {
    this.#folder = folder;
    this.#env = env;
    this.#janitor = janitor;
    this.#onApply = applyHookFor(session, this.applies);
  }

  /** Starts those of the programs that are such providers, and do not run yet. */
  async start(programs: readonly ProviderProgram[]): Promise<void> {
    const cwd = this.#folder;
    for (const { name, path, sourceAddress } of programs) {
      if (!GENERATING_PROVIDERS.includes(name) || this.running.has(sourceAddress)) continue;
      const provider = await startWarmProvider(path, {
        env: childEnvironment(this.#env, cwd, {}),
        cwd,
        socket: join(cwd, `${name}.sock`),
        janitor: this.#janitor,
        onApply: this.#onApply,
      });
      if (provider) this.running.set(sourceAddress, provider);
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.running.values()].map((provider) => provider.stop()));
  }
}
