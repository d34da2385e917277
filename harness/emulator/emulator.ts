// The emulated clouds behind one handler, which tells them apart by the request's path.
import type { Handler } from '../model/exchange.ts';
import { createAzureEmulator, isAzureRequest } from './azure/azure.ts';
import { createGoogleEmulator } from './google/google.ts';
import type { EmulatorOptions } from './options.ts';
import { roughen } from './rough/rough.ts';

export type { EmulatorOptions };

/** Returns a new, empty cloud that keeps its state in memory. */
export function createEmulator(options: EmulatorOptions = {}): Handler {
  const google = createGoogleEmulator(options);
  const azure = createAzureEmulator(options);
  const tame: Handler = (request) => (isAzureRequest(request) ? azure(request) : google(request));
  return options.rough === undefined ? tame : roughen(tame, options.rough);
}
