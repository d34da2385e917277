// Everything that a run is told, by flags, variables and the config together.
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import type { Mode, Shard } from '../model/result.ts';
import type { RouteName } from '../session/route.ts';
import type { Programs } from '../terraform/install/programs.ts';

export interface RunSettings {
  /** The project's folder. */
  root: string;
  cassettesFolder: string;
  config: Config;
  user: Environment;
  programs: Programs;
  mode: Mode;
  /** `cloud`, `emulator` or a URL. */
  upstream: string;
  /** In record mode: replay first, and record only what does not pass. */
  onlyFailing?: boolean;
  /** The requirements that this project meets. */
  allow: readonly string[];
  terraform?: string;
  /** A version or a path, by `name` or `namespace/name`. */
  providers: Record<string, string>;
  cold: boolean;
  route: RouteName;
  concurrency: number;
  timeoutSeconds?: number;
  shard?: Shard;
  /** The flags that choose programs and how they run, to be repeated in the command that runs a test again. */
  programFlags: readonly string[];
}
