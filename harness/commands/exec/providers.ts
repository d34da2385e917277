// Guesses which providers a command needs, from the Terraform files around it and the scripts that it names.
import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cloudOfProvider } from '../../clouds/clouds.ts';
import { isTerraformFile } from '../../hcl/step-files.ts';
import { addressOfProvider, chooseProvider, type ProviderChoice, typeOf } from '../../runner/providers.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { DEFAULT_PROVIDERS } from '../../terraform/install/programs.ts';
import { readText } from '../../text/file.ts';

const DEEPEST_FOLDER = 4;
const MOST_FOLDERS = 5000;
const LARGEST_SCRIPT_BYTES = 2 ** 20;

function terraformFilesNear(root: string): string[] {
  const files: string[] = [];
  const folders = [{ path: root, depth: 0 }];
  for (const { path, depth } of folders) {
    for (const entry of entriesOf(path)) {
      const child = join(path, entry.name);
      if (entry.isFile() && isTerraformFile(entry.name)) files.push(child);
      const isSearched = entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name);
      if (isSearched && depth < DEEPEST_FOLDER && folders.length < MOST_FOLDERS) {
        folders.push({ path: child, depth: depth + 1 });
      }
    }
  }
  return files;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // Terraform could not read it either.
    return [];
  }
}

function textBehind(word: string): string[] {
  const path = word.replace(/^-chdir=/, '');
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (stats?.isDirectory()) return terraformFilesNear(path).map(readText);
  return stats?.isFile() && stats.size <= LARGEST_SCRIPT_BYTES ? [readText(path)] : [];
}

export interface CommandProviders {
  /** Those that some file names. */
  named: ProviderChoice[];
  /** Where no file names a cloud's provider, the command may still use one: a configured one, or google. */
  guessed: ProviderChoice[];
  all: ProviderChoice[];
}

export function providersForCommand(command: readonly string[], settings: RunSettings): CommandProviders {
  const words = command.flatMap((argument) => [argument, ...argument.split(/[\s;&|'"]+/)]);
  const text = [...command, ...[...new Set([settings.root, ...words])].flatMap(textBehind)].join('\n');
  const configured = Object.keys(settings.providers);
  const isNamed = (name: string): boolean =>
    new RegExp(
      `\\b(resource|data|ephemeral|provider)\\W+${typeOf(name)}[_"\\\\]|hashicorp/${typeOf(name)}["\\\\]`,
    ).test(text);
  const found = [...configured, ...Object.keys(DEFAULT_PROVIDERS)].filter(isNamed);
  const likeliest = configured.some(cloudOfProvider) ? configured : ['google'];
  const guessed = found.some(cloudOfProvider) ? [] : likeliest;
  const choose = (names: readonly string[]): ProviderChoice[] =>
    [...new Set(names)].map((name) => chooseProvider(addressOfProvider(name), { provider: name }, {}, settings));
  return { named: choose(found), guessed: choose(guessed), all: choose([...found, ...guessed, ...configured]) };
}
