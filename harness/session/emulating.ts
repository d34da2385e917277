// The emulator, with real API servers for its clusters.
import { createEmulator, type Emulator, type EmulatorOptions } from '../emulator/emulator.ts';
import type { Programs } from '../terraform/install/programs.ts';
import type { Upstream } from './upstream.ts';

export function createFullEmulator(programs: Programs, options: EmulatorOptions = {}): Emulator {
  return createEmulator({
    ...options,
    async startApiServer() {
      const { startApiServer } = await import('./api-server.ts');
      return startApiServer(await programs.kubernetes());
    },
  });
}

/** Each test gets a cloud of its own. */
export function openEmulator(programs: Programs): Upstream {
  const closers: Emulator['close'][] = [];
  return {
    source: 'emulator',
    open() {
      const emulator = createFullEmulator(programs);
      closers.push(emulator.close);
      return emulator;
    },
    async close() {
      await Promise.all(closers.map((close) => close()));
    },
  };
}
