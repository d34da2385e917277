// Which services a change affects. A file that cannot be placed for certain affects them all.
import { existsSync } from 'node:fs';
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import type { Scope } from '../../model/result.ts';
import type { TestCase } from '../../model/test.ts';
import { readText } from '../../text/file.ts';

type Test = Pick<TestCase, 'service' | 'file'>;

export interface ChangedFiles {
  folder: string;
  /** From `folder`, with forward slashes. */
  paths: string[];
}

const DOCUMENTATION = [
  /\.(md|markdown|mdx|rst|adoc)$/i,
  /^(docs?|website|\.changelog)\/.*\.(txt|html|erb|png|jpe?g|gif|svg)$/i,
  /(^|\/)(LICENSE|NOTICE|CODEOWNERS)(\.txt)?$/,
];
/** A test may read a file of any kind from these. */
const TEST_INPUT = /(^|\/)(testdata|(test[-_])?fixtures|templates)\//;

export const isDocumentation = (path: string): boolean =>
  DOCUMENTATION.some((pattern) => pattern.test(path)) && !TEST_INPUT.test(path);

/** Without `changes`, no base was given. `cassettes` is the folder of the cassettes; it and the tests' files are absolute. */
export function findAffected(
  changes: ChangedFiles[] | undefined,
  tests: Test[],
  cassettes: string,
): Pick<Scope, 'services' | 'everything' | 'changedServices'> {
  const all = servicesOf(tests);
  if (!changes) return { services: all, everything: 'no-base' };
  // More likely a wrong base than a pull request that changes nothing.
  if (changes.every(({ paths }) => paths.length === 0)) return { services: all, everything: 'no-change' };
  const affected = new Set<string>();
  let shared: string | undefined;
  for (const { folder, paths } of changes) {
    for (const path of paths.filter((path) => !isDocumentation(path))) {
      const file = join(folder, path);
      const services = ofCassette(file, cassettes) ?? ofPackage(folder, path, tests) ?? ofSuite(file, tests) ?? [];
      if (!services.some((service) => all.includes(service))) shared ??= path;
      for (const service of services) affected.add(service);
    }
  }
  const services = all.filter((service) => affected.has(service));
  if (shared === undefined) return { services };
  return { services: all, everything: { file: shared }, ...(services.length > 0 && { changedServices: services }) };
}

export const servicesOf = (tests: Test[]): string[] => [...new Set(tests.map(({ service }) => service))].sort();

function ofCassette(file: string, cassettes: string): string[] | undefined {
  const [service = '..', ...rest] = relative(cassettes, file).split(sep);
  return service !== '..' && rest.length > 0 && file.endsWith('.har') ? [service] : undefined;
}

/** For a file in a provider's `…/services/<service>/`. A module's folder of that name is no package: any test may use it. */
function ofPackage(folder: string, path: string, tests: Test[]): string[] | undefined {
  const [, packages, service] = /^((?:.*?\/)?services)\/([^/]+)\//.exec(path) ?? [];
  if (!packages || !service) return undefined;
  const own = tests.filter(({ file }) => file.endsWith('.go') && file.startsWith(join(folder, packages, service, sep)));
  if (own.length === 0 && !(path.endsWith('.go') && tests.some((test) => test.service === service))) return undefined;
  // A suite whose service is named after no package may test any of them.
  const suites = tests.filter(({ file }) => !file.endsWith('.go'));
  const unplaced = servicesOf(suites).filter((other) => !existsSync(join(folder, packages, other)));
  return [service, ...servicesOf(own), ...unplaced];
}

/** For a file of tests. Undefined where another suite names it, and so may import it. */
function ofSuite(file: string, tests: Test[]): string[] | undefined {
  const own = tests.filter((test) => test.file === file);
  if (own.length === 0) return undefined;
  // Go files of one folder share their helpers.
  if (file.endsWith('.go')) return servicesOf(tests.filter((test) => dirname(test.file) === dirname(file)));
  const others = new Set(tests.map((test) => test.file).filter((other) => other !== file && !other.endsWith('.go')));
  const name = `/${basename(file, extname(file))}`;
  return [...others].some((other) => readText(other).includes(name)) ? undefined : servicesOf(own);
}
