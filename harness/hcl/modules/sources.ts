// What a module's `source` names, and the folder that `modules` in the config has for it.
import { isAbsolute, join } from 'node:path';

/** By source, absolute. */
export type ModuleMap = Readonly<Record<string, string>>;

export const isLocalSource = (source: string): boolean => /^\.\.?([/\\]|$)/.test(source) || isAbsolute(source);

/**
 * The same for each spelling of one package, whatever its version: `git::https://host/a/b.git//sub?ref=v1` and
 * `git@host:a/b//sub` both give `host/a/b` and `sub`.
 */
function split(source: string): { name: string; subfolder: string } {
  const bare = source
    .trim()
    .replace(/\?.*/, '')
    .replace(/^(\w+::)?(\w+:\/\/)?([^@/]+@)?/, '')
    .replace(/^([^/:]+):(?!\d+\/)/, '$1/');
  const [name = '', ...rest] = bare.split('//');
  return {
    name: name.toLowerCase().replace(/^registry\.(terraform\.io|opentofu\.org)\/|(\.git)?\/*$/g, ''),
    subfolder: rest.join('/').replace(/\/+$/, ''),
  };
}

/** A key with a `//subfolder` stands for that part of a package, and wins over one for the whole. */
export function mappedFolder(source: string, modules: ModuleMap): string | undefined {
  const wanted = split(source);
  const [best] = Object.entries(modules)
    .map(([key, folder]) => ({ ...split(key), folder }))
    .filter(({ name }) => name === wanted.name)
    .filter(({ subfolder }) => subfolder === '' || `${wanted.subfolder}/`.startsWith(`${subfolder}/`))
    .sort((a, b) => b.subfolder.length - a.subfolder.length);
  return best && join(best.folder, wanted.subfolder.slice(best.subfolder.length));
}

/** The source without its version and its `//subfolder`, as a key of `modules`. */
export const packageOf = (source: string): string => split(source).name;
