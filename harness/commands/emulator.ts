// `tfvcr emulator`: serves the emulated clouds on loopback.
import type { EmulatorOptions } from '../emulator/options.ts';
import { messageOf, UsageError } from '../model/errors.ts';
import { serveHandler } from '../proxy/serve.ts';
import { createFullEmulator } from '../session/emulating.ts';
import { createPrograms } from '../terraform/install/programs.ts';
import type { Caller } from './caller.ts';

export interface ServeOptions extends EmulatorOptions {
  port?: number;
}

/** Prints the address, and gives the function that stops the server. */
export async function serveEmulator({ port, ...options }: ServeOptions, caller: Caller): Promise<() => void> {
  const programs = createPrograms({ ...caller, progress: console.error });
  const emulator = createFullEmulator(programs, options);
  const served = await serveHandler(emulator, port).catch((error: unknown) => {
    throw new UsageError(`cannot listen on port ${port}: ${messageOf(error)}. Choose another with --port.`);
  });
  console.log(served.url);
  return () => Promise.all([served.close(), emulator.close()]);
}
