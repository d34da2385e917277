// The providers that one worker keeps running. Each serves one test at a time.
import { join } from 'node:path';
import type { ProviderProgram } from '../install/programs.ts';
import type { Janitor } from '../janitor.ts';
import { startWarmProvider, type WarmProvider } from './provider.ts';

/** A Go process gives little memory back, so a provider is replaced now and then. */
const MOST_TESTS = 100;

interface Member {
  name: string;
  cwd: string;
  provider: Promise<WarmProvider | undefined>;
  tests: number;
  isInUse: boolean;
}

export class ProviderPool {
  readonly #folder: string;
  readonly #janitor: Janitor;
  readonly #members = new Map<string, Member>();
  #started = 0;

  constructor(folder: string, janitor: Janitor) {
    this.#folder = folder;
    this.#janitor = janitor;
  }

  /** A provider reads its variables once, so another project, other credentials or another folder get another process. */
  async get(
    program: ProviderProgram,
    env: Record<string, string>,
    cwd = this.#folder,
  ): Promise<WarmProvider | undefined> {
    const key = JSON.stringify([program.sourceAddress, program.path, env, cwd]);
    if ((await this.#members.get(key)?.provider)?.hasEnded()) await this.#stop(([it]) => it === key);
    const member = this.#members.get(key) ?? {
      name: program.name,
      cwd,
      tests: 0,
      isInUse: true,
      provider: startWarmProvider(program.path, {
        env,
        cwd,
        socket: join(this.#folder, `${this.#started++}.sock`),
        janitor: this.#janitor,
      }),
    };
    member.isInUse = true;
    this.#members.set(key, member);
    return member.provider;
  }

  /** Between tests. Only a provider that the last test used, and that is known to keep nothing of it, stays. */
  async tidy(startsAfresh: (name: string) => boolean): Promise<void> {
    await this.#stop(([, member]) => !member.isInUse || !startsAfresh(member.name) || ++member.tests >= MOST_TESTS);
    for (const member of this.#members.values()) member.isInUse = false;
  }

  /** Before a test's own folder is removed. */
  stopInside(folder: string): Promise<void> {
    return this.#stop(([, { cwd }]) => cwd.startsWith(folder));
  }

  /** After a command that was cut short, a provider may still be at work on it. */
  stopAll(): Promise<void> {
    return this.#stop(() => true);
  }

  async #stop(chosen: (member: [key: string, member: Member]) => boolean): Promise<void> {
    for (const [key, { provider }] of [...this.#members].filter(chosen)) {
      this.#members.delete(key);
      await (await provider)?.stop();
    }
  }
}
