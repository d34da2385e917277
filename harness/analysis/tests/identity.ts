// Finds the resource identities that a change adds or alters, and that no test uses.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GoFile, textOf, withoutComments } from '../../go/code/file.ts';
import { resourceName, type Schema, splitResourceName } from '../../model/schema.ts';
import type { TestCase } from '../../model/test.ts';
import { readUtf8 } from '../../text/file.ts';
import type { Repository } from '../git/repository.ts';
import { readSuiteTest } from './configs.ts';

/** How a step of terraform-plugin-testing imports by identity, or checks one. */
const STEP_WITH_IDENTITY = 'ImportBlockWithResourceIdentity|ExpectIdentity';
const ADDRESS = /"(\w+)\.[\w-]+/g;
const IMPORT_BLOCK = /^\s*import\s*\{[\s\S]*?^\s*\}/gm;

/** The types that the `import` blocks in a text import by identity. */
const typesImportedIn = (text: string): string[] =>
  (text.match(IMPORT_BLOCK) ?? [])
    .filter((it) => /\bidentity\s*=/.test(it))
    .flatMap((it) => /\bto\s*=\s*(\w+)\./.exec(it)?.[1] ?? []);

const typesNamedIn = (code: string): string[] => [...code.matchAll(ADDRESS)].map(([, type = '']) => type);

/** The text between the braces around an offset: a step, or its list of checks. */
function literalAround(code: string, offset: number): string {
  function edge(step: 1 | -1, [opening, closing]: string): number {
    let at = offset;
    for (let depth = 0; at >= 0 && at < code.length; at += step) {
      if (code[at] === opening) depth++;
      if (code[at] === closing) depth--;
      if (depth < 0) break;
    }
    return at;
  }
  return code.slice(edge(-1, '}{') + 1, edge(1, '{}'));
}

/** A step whose address is in a variable counts for each address in its function, and in the file's own variables. */
function typesInFile({ everyDeclaration }: GoFile): string[] {
  const declarations = everyDeclaration.map((it) => ({ keyword: it.keyword, code: withoutComments(textOf(it)) }));
  const variables = declarations.filter(({ keyword }) => keyword !== 'func').map(({ code }) => code);
  return declarations.flatMap(({ code }) => {
    const inSteps = [...code.matchAll(new RegExp(STEP_WITH_IDENTITY, 'g'))].flatMap(({ index }) => {
      const named = typesNamedIn(literalAround(code, index));
      return named.length > 0 ? named : [code, ...variables].flatMap(typesNamedIn);
    });
    return [...inSteps, ...typesImportedIn(code)];
  });
}

async function typesInGoTests({ folder, git }: Repository): Promise<string[]> {
  const found = await git('grep', '-lz', '--untracked', '-E', `${STEP_WITH_IDENTITY}|identity *=`, '--', '*_test.go');
  const paths = (found ?? '').split('\0').filter(Boolean);
  return paths
    .map((path) => join(folder, path))
    .filter(existsSync)
    .flatMap((path) => typesInFile(new GoFile(path, readUtf8(path))));
}

export async function untestedIdentities(
  before: Schema,
  after: Schema,
  repository: Repository,
  suites: readonly TestCase[],
): Promise<string[]> {
  const describe = (schema: Schema, type: string): string =>
    JSON.stringify([...(schema.get(resourceName('identity', type))?.fields ?? [])]);
  const types = [...after.keys()].map(splitResourceName).flatMap(({ kind, type }) => (kind === 'identity' ? type : []));
  const changed = types.filter((type) => describe(before, type) !== describe(after, type));
  if (changed.length === 0) return [];
  const inSuites = suites
    .flatMap((test) => readSuiteTest(test).steps.flat())
    .flatMap(({ hcl }) => typesImportedIn(hcl));
  const tested = new Set([...inSuites, ...(await typesInGoTests(repository))]);
  return changed.filter((type) => !tested.has(type)).sort();
}
