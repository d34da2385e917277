// What one lane of a run keeps from test to test: its proxy, its providers and its folder.
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { openRoute, type Route } from '../session/route.ts';
import type { Janitor } from '../terraform/janitor.ts';
import { Standby } from '../terraform/standby.ts';
import { ProviderPool } from '../terraform/warm/pool.ts';
import { SetUpTurns } from './compiled/set-up.ts';
import type { Interruption } from './interruption.ts';
import type { Toolchain } from './settings.ts';

export interface Worker {
  folder: string;
  /** An empty folder for the next attempt. It is made ahead, so that a command can be started early in it. */
  nextFolder: string;
  route: Route;
  pool: ProviderPool;
  standby: Standby;
  /** These three are shared by all workers of a run. */
  janitor: Janitor;
  interruption: Interruption;
  setUpTurns: SetUpTurns;
  close(): Promise<void>;
}

export async function startWorker(
  number: number,
  { route: routeName, debugged }: Pick<Toolchain, 'route' | 'debugged'>,
  janitor: Janitor,
  interruption: Interruption,
  setUpTurns = new SetUpTurns(),
): Promise<Worker> {
  const folder = join(janitor.folder, String(number));
  mkdirSync(folder);
  const route = await openRoute(routeName, debugged?.folder ?? folder, await debugged?.proxyIdentity());
  const pool = new ProviderPool(folder, janitor);
  const standby = new Standby(folder, janitor);
  return {
    folder,
    nextFolder: mkdtempSync(join(folder, 't')),
    route,
    pool,
    standby,
    janitor,
    interruption,
    setUpTurns,
    async close() {
      await Promise.all([pool.stopAll(), standby.dismissInside(folder)]);
      await debugged?.detach();
      await route.proxy.close();
    },
  };
}
