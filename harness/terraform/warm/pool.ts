// The providers that one worker keeps running. Each serves one test at a time.
import { join } from 'node:path';
import { isInside } from '../../text/paths.ts';
import type { ProviderProgram } from '../install/programs.ts';
import type { Janitor } from '../janitor.ts';
import { startWarmProvider, type WarmProvider } from './provider.ts';

/** A Go process gives little memory back, so a provider is replaced after this many tests. */
const MOST_TESTS = 100;

interface Member {
  name: string;
  cwd: string;
  provider: Promise<WarmProvider | undefined>;
  testsServed: number;
}

export class ProviderPool {
  readonly #folder: string;
  readonly #janitor: Janitor;
  readonly #members = new Map<string, Member>();
  readonly #usedByThisTest = new Set<Member>();
  #socketCount = 0;

  constructor(folder: string, janitor: Janitor) {
    this.#folder = folder;
    this.#janitor = janitor;
  }

  /**
   * A running provider, which is started again if it has ended. Undefined where Terraform has to start it.
   * A provider reads its variables once, so another project, other credentials or another folder get another process.
   */
  async get(
    program: ProviderProgram,
    env: Record<string, string>,
    cwd = this.#folder,
  ): Promise<WarmProvider | undefined> {
    const key = JSON.stringify([program.sourceAddress, program.path, env, cwd]);
    const earlier = this.#members.get(key);
    const earlierProvider = await earlier?.provider;
    if (earlierProvider?.hasEnded()) await this.#stopWhere((member) => member === earlier);
    const member = this.#members.get(key) ?? this.#start(program, env, cwd);
    this.#members.set(key, member);
    this.#usedByThisTest.add(member);
    return member.provider;
  }

  /** Call it between tests. A provider stays only if the last test used it, and it is known to keep nothing of a test. */
  async tidy(startsAfresh: (name: string) => boolean): Promise<void> {
    for (const member of this.#usedByThisTest) member.testsServed += 1;
    const mayStay = (member: Member): boolean =>
      this.#usedByThisTest.has(member) && startsAfresh(member.name) && member.testsServed < MOST_TESTS;
    await this.#stopWhere((member) => !mayStay(member));
    this.#usedByThisTest.clear();
  }

  /** Stops the providers that work in a folder or below it, so that the folder can be removed. */
  stopInside(folder: string): Promise<void> {
    return this.#stopWhere(({ cwd }) => isInside(cwd, folder));
  }

  /** For the end of a run, and after a command that was cut short, on which a provider may still be at work. */
  stopAll(): Promise<void> {
    return this.#stopWhere(() => true);
  }

  #start({ name, path }: ProviderProgram, env: Record<string, string>, cwd: string): Member {
    const socket = join(this.#folder, `${this.#socketCount}.sock`);
    this.#socketCount += 1;
    const provider = startWarmProvider(path, { env, cwd, socket, janitor: this.#janitor });
    return { name, cwd, provider, testsServed: 0 };
  }

  async #stopWhere(shouldStop: (member: Member) => boolean): Promise<void> {
    const chosen = [...this.#members].filter(([, member]) => shouldStop(member));
    for (const [key, member] of chosen) {
      this.#members.delete(key);
      const provider = await member.provider;
      await provider?.stop();
    }
  }
}
