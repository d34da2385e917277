// `tfvcr init`: sets up the module in the working folder, or else starts a project with a suite. It overwrites nothing.
import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { terraformFoldersUnder } from '../../hcl/modules/folders.ts';
import { isFolder, isModuleFolder } from '../../hcl/modules/tree.ts';
import { messageOf, UsageError } from '../../model/errors.ts';
import { setUpOfModule } from './module.ts';

const STARTER = new URL('../../../examples/starter/', import.meta.url);
const SUITE = 'suites/node-pool.suite.ts';
const CASSETTE = 'cassettes/container/NodePool_example.har';

const fromStarter = (path: string): Buffer => readFileSync(new URL(path, STARTER));

/** Writes a new file. False where something is there already. */
function create(path: string, content: Buffer | string): boolean {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) {
      console.log(`kept     ${path}`);
      return false;
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: 'wx' });
  } catch (error) {
    throw new UsageError(`cannot create ${path}: ${messageOf(error)}`);
  }
  console.log(`created  ${path}`);
  return true;
}

function createCommonFiles(): void {
  create('.env.example', fromStarter('../../.env.example'));
  if (!create('.gitignore', '.env\n.tfvcr/\nnode_modules/\n')) {
    console.log('         See that it lists .tfvcr/, and .env, which may hold credentials.');
  }
}

function startFromExample(): void {
  create('tfvcr.config.ts', fromStarter('tfvcr.config.ts'));
  createCommonFiles();
  // The cassette is of no use to another suite of that name.
  if (create(SUITE, fromStarter(SUITE))) create(CASSETTE, fromStarter(CASSETTE));
  console.log('\nNext: tfvcr run\nThe cassette was recorded from the emulator, not from a real cloud.');
}

function isModuleRepository(root: string): boolean {
  const modules = join(root, 'modules');
  return isModuleFolder(root) || (isFolder(modules) && terraformFoldersUnder(modules).length > 0);
}

/** `action` is how a workflow names tfvcr's action. */
export async function init(root: string, action?: string): Promise<void> {
  if (!isModuleRepository(root)) return startFromExample();
  const { files, advice } = await setUpOfModule(root, action);
  for (const [path, content] of Object.entries(files)) create(path, content);
  createCommonFiles();
  console.log(['', ...advice].join('\n'));
}
