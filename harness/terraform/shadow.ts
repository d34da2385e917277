// A folder of links that stands for a user's folder, so that Terraform reads it as it is and writes nothing into it.
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** What an earlier use of Terraform left in a folder. */
const LEFT_BY_TERRAFORM = /^(\.terraform.*|terraform\.tfstate.*)$/;

function linkEntries(from: string, to: string, isWanted: (name: string) => boolean): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from).filter(isWanted)) symlinkSync(join(from, name), join(to, name));
}

/** How many folders up the relative paths in a text reach. */
export function levelsUpIn(text: string): number {
  const climbs = text.match(/(?:\.\.[/"])+/g) ?? [];
  return climbs.reduce((most, climb) => Math.max(most, climb.length / '../'.length), 0);
}

/** The folder and up to `levelsUp` of its ancestors, outermost first. */
function lineageOf(folder: string, levelsUp: number): string[] {
  const parent = dirname(folder);
  if (levelsUp < 1 || parent === folder) return [folder];
  return [...lineageOf(parent, levelsUp - 1), folder];
}

/** Makes the shadow under `into`, with `levelsUp` of the folders around it, and returns its path. */
export function shadowFolder(
  folder: string,
  into: string,
  { levelsUp, isWanted }: { levelsUp: number; isWanted(name: string): boolean },
): string {
  const lineage = lineageOf(folder, levelsUp);
  let shadow = into;
  for (const [index, real] of lineage.slice(0, -1).entries()) {
    const child = basename(lineage[index + 1] ?? '');
    linkEntries(real, shadow, (name) => name !== child);
    shadow = join(shadow, child);
  }
  linkEntries(folder, shadow, (name) => !LEFT_BY_TERRAFORM.test(name) && isWanted(name));
  return shadow;
}
