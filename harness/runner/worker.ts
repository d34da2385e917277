// What one lane of a run keeps from test to test: its proxy, its providers and its folder.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { openRoute, type Route, type RouteName } from '../session/route.ts';
import type { Janitor } from '../terraform/janitor.ts';
import { ProviderPool } from '../terraform/warm/pool.ts';

export interface Worker {
  folder: string;
  janitor: Janitor;
  route: Route;
  pool: ProviderPool;
  close(): Promise<void>;
}

export async function startWorker(number: number, routeName: RouteName, janitor: Janitor): Promise<Worker> {
  const folder = join(janitor.folder, String(number));
  mkdirSync(folder);
  const route = await openRoute(routeName, folder);
  const pool = new ProviderPool(folder, janitor);
  return {
    folder,
    janitor,
    route,
    pool,
    async close() {
      await pool.stopAll();
      await route.proxy.close();
    },
  };
}
