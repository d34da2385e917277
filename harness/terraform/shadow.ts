// Folders of links that stand for a user's folders, so that Terraform reads them as they are and writes nothing into them.
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isInside, lineageOf } from '../text/paths.ts';

/** How many folders up the relative paths in a text reach. */
export function levelsUpIn(text: string): number {
  const climbs = text.match(/(?:\.\.[/"])+/g) ?? [];
  return climbs.reduce((most, climb) => Math.max(most, climb.length / '../'.length), 0);
}

/**
 * Makes a shadow of each folder under `into`. They lie to each other as the folders do, so relative paths still hold.
 * Gives a function from a folder to its shadow.
 */
export function shadowFolders(
  folders: readonly string[],
  into: string,
  isWanted: (folder: string, name: string) => boolean,
): (folder: string) => string {
  const isAroundAll = (ancestor: string): boolean => folders.every((folder) => isInside(folder, ancestor));
  const top = lineageOf(folders[0] ?? '').find(isAroundAll) ?? '';
  const shadowOf = (folder: string): string => join(into, relative(top, folder));
  const made = new Set(folders.flatMap((folder) => lineageOf(folder)).filter((folder) => isInside(folder, top)));
  for (const folder of made) {
    mkdirSync(shadowOf(folder), { recursive: true });
    // A folder that only leads from one to another, as to the cache, stays empty.
    const names = folders.some((wanted) => isInside(folder, wanted)) ? readdirSync(folder) : [];
    for (const name of names) {
      const isLinked = !made.has(join(folder, name)) && isWanted(folder, name);
      if (isLinked) symlinkSync(join(folder, name), join(shadowOf(folder), name));
    }
  }
  return shadowOf;
}
