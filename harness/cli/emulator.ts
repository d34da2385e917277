// The flags of `tfvcr emulator`.
import type { Command } from 'commander';
import type { ServeOptions } from '../commands/emulator.ts';
import { currentCaller } from './caller.ts';
import { wholeNumber } from './whole-number.ts';

export function registerEmulator(program: Command): void {
  program
    .command('emulator')
    .description('serve the GKE and AKS emulators on loopback, and print their address')
    .option('--port <number>', 'the port (default: a free one)', wholeNumber(0, 65535))
    .option('--operation-polls <number>', 'the poll at which an operation is done', wholeNumber(1, 1_000_000), 1)
    .option('--no-allowlisted', 'refuse host maintenance policies, as for a project that is not allowlisted')
    .option('--no-gpu-quota', 'refuse node pools that have GPUs, as for a project without quota')
    .option('--rough <seed>', 'behave as a real cloud does: lag, expire tokens, and fail by chance as the seed decides')
    .action(async (flags: ServeOptions) => {
      const { serveEmulator } = await import('../commands/emulator.ts');
      const stop = await serveEmulator(flags, currentCaller());
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, stop);
    });
}
