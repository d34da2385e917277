// Which tests a changed file of a module affects: those that call the module, themselves or through others.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isForShowOrTest } from '../../hcl/modules/folders.ts';
import { isTestFile } from '../../hcl/modules/own-tests.ts';
import { isLocalSource, type ModuleMap } from '../../hcl/modules/sources.ts';
import { isModuleFolder, isTerraformFile } from '../../hcl/modules/tree.ts';
import { configStepsOf, treeOfStep } from '../../hcl/step-files.ts';
import { isGoTest, isInExamples, type TestCase } from '../../model/test.ts';
import { isInside, lineageOf, pathFrom } from '../../text/paths.ts';
import { type ChangedFiles, isDocumentation } from './affected.ts';

const READ_BY_TERRAFORM = /^\.terraform\.lock\.hcl$|\.tfvars(\.json)?$/;
/** A suite may import these from anywhere. */
const CODE = /\.([cm]?[jt]s|go|har)$/i;

interface Reach {
  folders: Set<string>;
  text: string;
  /** It may call a module that is not among `folders`. */
  isOpen: boolean;
}

export interface ModuleEffects {
  tests: Set<TestCase>;
  /** The changed modules that no test calls, by their path. */
  unreached: string[];
  /** The changed examples that are no tests, and the test files that are gone. */
  notRun: Set<string>;
  /** The changes without the files that belong to a module. */
  rest: ChangedFiles[];
}

async function reachOf(test: TestCase, modules: ModuleMap): Promise<Reach> {
  const reach = { folders: new Set<string>(), text: '', isOpen: isGoTest(test) };
  for (const step of reach.isOpen ? [] : configStepsOf(test)) {
    const tree = await treeOfStep(step, test, { modules });
    // The root of a config is its own text, and not the folder of its suite.
    for (const { folder } of tree.slice(step.config === undefined ? 0 : 1)) reach.folders.add(folder);
    reach.text += tree.flatMap(({ files }) => [...files.values()]).join('\n');
    const lost = tree.flatMap(({ calls }) => calls).filter(({ folder }) => folder === undefined);
    reach.isOpen ||= lost.some(({ source }) => source === undefined || isLocalSource(source));
  }
  return reach;
}

/** Undefined for a file that may be meant for more than one module, such as any other file at the project's root. */
function moduleOf(file: string, root: string): string | undefined {
  const name = basename(file);
  if (isTerraformFile(name) || (READ_BY_TERRAFORM.test(name) && isModuleFolder(dirname(file)))) return dirname(file);
  if (CODE.test(name)) return undefined;
  return lineageOf(dirname(file)).find((folder) => isInside(folder, root) && folder !== root && isModuleFolder(folder));
}

export async function findModuleEffects(
  changes: readonly ChangedFiles[],
  tests: readonly TestCase[],
  { root, modules }: { root: string; modules: ModuleMap },
): Promise<ModuleEffects> {
  const reaches = new Map<TestCase, Reach>();
  for (const test of tests) reaches.set(test, await reachOf(test, modules));
  const effects: ModuleEffects = { tests: new Set(), unreached: [], notRun: new Set(), rest: [] };

  /** Undefined where the file belongs to no module. */
  function testsOfFile(file: string): TestCase[] | undefined {
    if (isTestFile(file) && !existsSync(file)) effects.notRun.add(pathFrom(root, file));
    if (isTestFile(file)) return tests.filter((test) => test.file === file);
    const module = moduleOf(file, root);
    if (module === undefined) return undefined;
    // Another module may read a template or a script by its path.
    const isNamedIn = (text: string): boolean => !isTerraformFile(basename(file)) && text.includes(basename(file));
    const reaching = [...reaches].filter(([, it]) => it.isOpen || it.folders.has(module) || isNamedIn(it.text));
    const path = pathFrom(root, module) || '.';
    const isUntested = reaching.length === 0 && isModuleFolder(module) && !isForShowOrTest(path);
    if (isUntested && !effects.unreached.includes(path)) effects.unreached.push(path);
    if (reaching.length === 0 && isInExamples(path)) effects.notRun.add(path);
    return reaching.map(([test]) => test);
  }
  for (const { folder, paths } of changes) {
    const rest: string[] = [];
    for (const path of paths) {
      const affected = isDocumentation(path) ? undefined : testsOfFile(join(folder, path));
      if (affected === undefined) rest.push(path);
      for (const test of affected ?? []) effects.tests.add(test);
    }
    effects.rest.push({ folder, paths: rest });
  }
  return effects;
}
