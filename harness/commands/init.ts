// `tfvcr init`: leaves a config, a suite and its cassette in the working folder, and overwrites nothing.
import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, UsageError } from '../model/errors.ts';

const STARTER = new URL('../../examples/starter/', import.meta.url);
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

export function init(): void {
  create('tfvcr.config.ts', fromStarter('tfvcr.config.ts'));
  create('.env.example', fromStarter('../../.env.example'));
  if (!create('.gitignore', '.env\n.tfvcr/\nnode_modules/\n')) {
    console.log('         See that it lists .env, which may hold credentials.');
  }
  // The cassette is of no use to another suite of that name.
  if (create(SUITE, fromStarter(SUITE))) create(CASSETTE, fromStarter(CASSETTE));
  console.log('\nNext: tfvcr run\nThe cassette was recorded from the emulator, not from a real cloud.');
}
