// Lets several configurations of a provider share one process. A turn starts by configuring the provider again.

export class ConfigurationTurns {
  #current: Buffer | undefined;
  #configured: Promise<unknown> = Promise.resolve();
  #running = 0;
  #waiting: (() => void)[] = [];

  /**
   * Does `work` while the provider has the configuration in this message. `restore` gives it back where another came between.
   * It is left out for the call that brings the configuration.
   */
  async during(configuration: Buffer, work: () => Promise<void>, restore?: () => Promise<unknown>): Promise<void> {
    while (this.#running > 0 && !this.#current?.equals(configuration)) {
      await new Promise<void>((wake) => this.#waiting.push(wake));
    }
    this.#running += 1;
    try {
      if (!this.#current?.equals(configuration)) {
        this.#current = configuration;
        this.#configured = restore?.() ?? Promise.resolve();
      }
      await this.#configured;
      await work();
    } finally {
      this.#running -= 1;
      if (this.#running === 0) for (const wake of this.#waiting.splice(0)) wake();
    }
  }
}
