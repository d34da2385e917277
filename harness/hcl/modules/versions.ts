// The provider versions that a module's own files ask for.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../model/errors.ts';
import { readText } from '../../text/file.ts';
import { pathFrom } from '../../text/paths.ts';
import { outlineOf } from '../outline.ts';
import { HclSyntaxError, parseHcl } from '../parse.ts';
import type { Module } from './tree.ts';

const LOCK_FILE = '.terraform.lock.hcl';

/** Versions by `namespace/name`. */
export type Pins = Record<string, string>;

async function readLockFile(file: string): Promise<Pins> {
  try {
    const { blocks } = await parseHcl(readText(file));
    return Object.fromEntries(
      blocks.flatMap(({ type, labels: [address = ''], attributes }) => {
        const version = attributes.get('version')?.string;
        return type === 'provider' && version ? [[address.toLowerCase().split('/').slice(-2).join('/'), version]] : [];
      }),
    );
  } catch (error) {
    if (!(error instanceof HclSyntaxError)) throw error;
    throw new UsageError(`${pathFrom('.', file)}:${error.line}: ${error.message}`);
  }
}

/**
 * The root's lock file wins, as it does for Terraform, and then the exact constraints. An example seldom has a lock
 * file, so last come those of the project's modules that it calls.
 */
export async function pinsOf(modules: readonly Module[], rootIsUsersModule: boolean): Promise<Pins> {
  async function locksOf({ folder, isRemote }: Module): Promise<Pins> {
    const file = join(folder, LOCK_FILE);
    return !isRemote && existsSync(file) ? readLockFile(file) : {};
  }
  const [root, ...called] = modules;
  const ofCalled = await Promise.all(called.map(locksOf));
  const texts = modules.map(({ files }) => [...files.values()].filter((text) => text.includes('required_providers')));
  const exact = (await Promise.all(texts.map(outlineOf))).map(({ pins }) => Object.fromEntries(pins));
  const ofRoot = root && rootIsUsersModule ? await locksOf(root) : {};
  return Object.assign({}, ...ofCalled.toReversed(), ...exact.toReversed(), ofRoot);
}
