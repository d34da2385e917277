// What one lane of a run keeps from test to test: its proxy, its providers and its folder.
import { mkdirSync } from 'node:fs';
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
  return {
    folder,
    route,
    pool,
    standby: new Standby(folder, janitor),
    janitor,
    interruption,
    setUpTurns,
    async close() {
      await pool.stopAll();
      await debugged?.detach();
      await route.proxy.close();
    },
  };
}
