// A provider's docs folder: which page belongs to a resource, and where a link leads.
import { readdirSync, type Stats, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { UsageError } from '../../model/errors.ts';
import { splitResourceName } from '../../model/schema.ts';
import { readText, readUtf8 } from '../../text/file.ts';
import { IAM_SUFFIX } from '../schema/new-resources.ts';
import { type Page, parsePage } from './page.ts';

const MAX_PAGE_BYTES = 4_000_000;
const TOO_DEEP = /^ {0,3}(> {0,3}|[-*+] {1,3}){100}|^ {400,}[-*+] /m;
const EXTENSION = /(\.html)?\.(markdown|md)$|\.html$/i;
const LAYOUTS = [
  {
    extension: '.html.markdown',
    folders: { resource: 'website/docs/r', data: 'website/docs/d', ephemeral: 'website/docs/ephemeral-resources' },
  },
  {
    extension: '.md',
    folders: { resource: 'docs/resources', data: 'docs/data-sources', ephemeral: 'docs/ephemeral-resources' },
  },
];

/** Paths are from the root of the repository, with forward slashes. */
export interface DocsSite {
  /** Where a resource's page is, or else where it should be. */
  locate(resource: string): { path: string; exists: boolean };
  read(path: string): Page;
  /** The resource page that a link on `from`, or a resource type, leads to, if any. */
  follow(from: string, url: string): { path: string; anchor: string } | undefined;
}

const statOf = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false });
const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;

function memoize<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

/** Undefined where the repository has no docs in a known layout. */
export function openSite(root: string): DocsSite | undefined {
  const layouts = LAYOUTS.filter(({ folders }) => Object.values(folders).some((path) => isFolder(join(root, path))));
  const [usual] = layouts;
  if (!usual) return undefined;

  const pagesIn = memoize((folder) => {
    const names = isFolder(join(root, folder)) ? readdirSync(join(root, folder)) : [];
    const pages = names.filter((name) => EXTENSION.test(name) && statOf(join(root, folder, name))?.isFile());
    return new Map(pages.map((name) => [name.replace(EXTENSION, '').toLowerCase(), `${folder}/${name}`]));
  });
  // Some pages are named otherwise than their resource, and some describe several.
  const titlesIn = memoize((folder) => {
    const paths = [...pagesIn(folder).values()];
    return new Map(
      paths.flatMap((path) => typesInTitles(textOf(root, path, readText)).map((type) => [type, path] as const)),
    );
  });

  return {
    read: memoize((path) => parsePage(textOf(root, path))),
    locate(resource) {
      const { kind, type } = splitResourceName(resource);
      const key = kind === 'data' || kind === 'ephemeral' ? kind : 'resource';
      // The IAM resources of one type share a page.
      const shared = kind === 'resource' ? type.replace(IAM_SUFFIX, '_iam') : type;
      const names = [type, shared].flatMap((name) => [withoutProvider(name), name]);
      const folders = layouts.map((layout) => layout.folders[key]);
      const named = folders.flatMap((folder) => names.flatMap((name) => pagesIn(folder).get(name) ?? []));
      const path = named[0] ?? folders.flatMap((folder) => titlesIn(folder).get(type) ?? [])[0];
      const expected = `${usual.folders[key]}/${withoutProvider(shared)}${usual.extension}`;
      return { path: path ?? expected, exists: path !== undefined };
    },
    follow(from, url) {
      const [address = '', anchor = ''] = url.split('#');
      if (address === '') return { path: from, anchor };
      const [name = '', folder = '.'] = address
        .replace(/\/?(\?.*)?$/, '')
        .split('/')
        .reverse();
      if (!['.', 'r', 'resources'].includes(folder)) return undefined;
      const pages = pagesIn(posix.dirname(from));
      const stem = name.replace(EXTENSION, '').toLowerCase();
      const path = pages.get(stem) ?? pages.get(withoutProvider(stem));
      return path === undefined ? undefined : { path, anchor };
    },
  };
}

/** The resource types that a page's first- and second-level headings name, other than those of examples. */
function typesInTitles(markdown: string): string[] {
  const headings = markdown.replaceAll('\\_', '_').match(/^#{1,2} .*/gm) ?? [];
  return headings
    .filter((heading) => !/example/i.test(heading))
    .flatMap((heading) => heading.match(/\b[a-z0-9]+_\w+/g) ?? []);
}

const withoutProvider = (type: string): string => type.slice(type.indexOf('_') + 1);

function textOf(root: string, path: string, read = readUtf8): string {
  if (statSync(join(root, path)).size > MAX_PAGE_BYTES) {
    throw new UsageError(`${path} is larger than ${MAX_PAGE_BYTES} bytes, the limit for a docs page`);
  }
  const text = read(join(root, path));
  if (TOO_DEEP.test(text)) throw new UsageError(`${path} has lists or quotes nested over 100 deep`);
  return text;
}
