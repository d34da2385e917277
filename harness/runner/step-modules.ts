// Puts the modules of a workspace's step in place, and knows what their files say.
import { hasGaps, type ModuleTree } from '../hcl/modules/tree.ts';
import { type Pins, pinsOf } from '../hcl/modules/versions.ts';
import { type Outline, outlineOf } from '../hcl/outline.ts';
import { textsOfModule, treeOfStep } from '../hcl/step-files.ts';
import { TestFailure } from '../model/errors.ts';
import { isExampleStep, type LoadedStep, type TestCase } from '../model/test.ts';
import { downloadModule } from '../terraform/install/modules.ts';
import type { Janitor } from '../terraform/janitor.ts';
import { childModuleFolders } from '../terraform/modules.ts';
import type { Layout } from './layout.ts';
import type { Toolchain } from './settings.ts';

/** Go sends a request for a loopback address past any proxy. */
const LOOPBACK_ENDPOINT = /^[^#\n]*?(\w+_custom_endpoint)"?\s*[=:]\s*"https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/m;

export interface PlacedModules {
  step: LoadedStep;
  /** The root module comes first. */
  outlines: [root: Outline, ...children: Outline[]];
  /** The files of all of them. */
  texts: string[];
  pins: Pins;
  /** The outputs that only tfvcr has marked as sensitive. */
  markedOutputs: string[];
}

export interface Placing {
  test: TestCase;
  layout: Layout;
  toolchain: Toolchain;
  janitor: Janitor;
  signal: AbortSignal;
  usesCassette: boolean;
  /** Runs `terraform get`. It needs the network only for a source that is not spelt out. */
  installChildren(): Promise<void>;
}

function requireRunnable(step: LoadedStep, root: Outline, texts: readonly string[], usesCassette: boolean): void {
  const unknown = Object.keys(step.variables ?? {}).find((name) => root.isWhole && !root.variables.includes(name));
  if (unknown) throw new TestFailure('check', `variables has "${unknown}", but the config declares no such variable`);
  const endpoint = LOOPBACK_ENDPOINT.exec(texts.join('\n'))?.[1];
  if (endpoint && usesCassette) {
    throw new TestFailure(
      'refused',
      `${endpoint} sends requests past tfvcr, so they can be neither recorded nor replayed. Remove it, and give that server as --upstream.`,
    );
  }
}

async function wholeTree(step: LoadedStep, { test, toolchain, janitor, signal }: Placing): Promise<ModuleTree> {
  const { programs, modules, env } = toolchain;
  const terraform = await programs.terraform(toolchain.terraform);
  const downloader = { terraform, cacheFolder: programs.cacheFolder, env, signal, janitor };
  return treeOfStep(step, test, {
    modules,
    download: (source, version) => downloadModule(source, version, downloader),
  });
}

export async function placeModules(step: LoadedStep, placing: Placing): Promise<PlacedModules> {
  const { layout } = placing;
  const tree = await wholeTree(step, placing);
  const [ofRoot = [], ...ofCalled] = tree.map(({ files }) => [...files.values()]);
  const root = await outlineOf(ofRoot);
  requireRunnable(step, root, ofRoot, placing.usesCassette);

  layout.place(step, tree);
  if (tree[0].calls.length > 0) await placing.installChildren();
  const children = hasGaps(tree) ? childModuleFolders(layout.cwd).map(textsOfModule) : ofCalled;
  const outlines: PlacedModules['outlines'] = [root, ...(await Promise.all(children.map(outlineOf)))];
  // An example is written to be read or called, and Terraform demands `sensitive` only of a root module's outputs.
  const markedOutputs = isExampleStep(step) ? root.plainOutputs : [];
  layout.complete(root, outlines, markedOutputs);
  const pins = await pinsOf(tree, step.config === undefined);
  return { step, outlines, texts: [ofRoot, ...children].flat(), pins, markedOutputs };
}

/** False where a file has a syntax error. */
export const isParsed = ({ outlines }: PlacedModules): boolean => outlines.every(({ isWhole }) => isWhole);
