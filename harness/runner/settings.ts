// Everything that a run is told, by flags, variables and the config together.
import type { BucketStore } from '../cassette/bucket/store.ts';
import type { CassetteStore } from '../cassette/store.ts';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import type { GoWay, Shard } from '../model/result.ts';
import type { RouteName } from '../model/route.ts';
import type { ModeChoice } from '../session/with-cassette.ts';
import type { Programs } from '../terraform/install/programs.ts';
import type { Debugged } from './attach.ts';

/** Which programs run, and how. */
export interface Toolchain {
  programs: Programs;
  /** A version or a path. */
  terraform?: string;
  /** A version or a path, by `name` or `namespace/name`. */
  providers: Record<string, string>;
  /** Those of `providers` that win over a module's lock file and exact constraints: a flag's, and any build. */
  overrides: Record<string, string>;
  /** What `modules` in the config says, with absolute folders. */
  modules: Record<string, string>;
  /** Terraform starts the providers for every command. */
  cold: boolean;
  /** With --attach. */
  debugged?: Debugged;
  route: RouteName;
  /** The user's variables, of which a child gets only a few. */
  env: Environment;
}

export interface RunSettings extends Toolchain, ModeChoice {
  /** The project's folder. */
  root: string;
  config: Config;
  cassettesFolder: string;
  store: CassetteStore;
  /** Where VCR_PATH names one. `store` then keeps its cassettes there, and none in `cassettesFolder`. */
  bucket?: BucketStore;
  /** The requirements that this project meets. */
  allow: readonly string[];
  go: GoWay | 'auto';
  /** Undefined where no `go` is on PATH. */
  goPath: string | undefined;
  concurrency: number;
  /** Whether further tests may start while some wait out a pause. */
  addsLanes: boolean;
  /** No test starts once one has failed. */
  bails: boolean;
  isVerbose: boolean;
  /** The tests whose files are left in the project. */
  keepsFilesOf: 'none' | 'failed' | 'all';
  /** TF_LOG_PATH, as an absolute path. */
  logPath?: string;
  timeoutSeconds?: number;
  shard?: Shard;
  /** The flags that choose the programs and the route, for a printed `exec` or `sweep`. */
  programFlags: readonly string[];
  /** The flags that a printed command must repeat, in any mode, to run a test in the same way. */
  repeatedFlags: readonly string[];
  /** Whether VCR_MODE makes a command without `--mode` record. */
  recordsByDefault: boolean;
}
