// `tfvcr emulator`: serves the emulated clouds on loopback.
import { createEmulator } from '../emulator/emulator.ts';
import type { EmulatorOptions } from '../emulator/options.ts';
import { messageOf, UsageError } from '../model/errors.ts';
import { serveHandler } from '../proxy/serve.ts';

export interface ServeOptions extends EmulatorOptions {
  port?: number;
}

/** Prints the address, and gives the function that stops the server. */
export async function serveEmulator({ port, ...options }: ServeOptions): Promise<() => void> {
  const served = await serveHandler(createEmulator(options), port).catch((error: unknown) => {
    throw new UsageError(`cannot listen on port ${port}: ${messageOf(error)}. Choose another with --port.`);
  });
  console.log(served.url);
  return served.close;
}
