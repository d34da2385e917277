// Which provider a repository is the source of.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../text/file.ts';

export function providerOfModule(folder: string): string | undefined {
  const manifest = join(folder, 'go.mod');
  return existsSync(manifest) ? /^module\s.*terraform-provider-([\w-]+)/m.exec(readText(manifest))?.[1] : undefined;
}
