// The sensitive values of a user's command, as far as its files, arguments and variables spell them out.

import type { Environment } from '../model/environment.ts';
import type { SensitivePaths } from '../model/schema.ts';
import { readText } from '../text/file.ts';
import type { Json } from '../text/json.ts';
import { literalsIn, type Marked, markedIn, type Variables, variablesIn } from './marked.ts';
import { isTestFile } from './modules/own-tests.ts';
import { isTerraformFile } from './modules/tree.ts';
import { filesNamedIn, filesNear } from './nearby-files.ts';
import { blocksOf } from './outline.ts';

const isVariableFile = (name: string): boolean => /\.tfvars(\.json)?$/.test(name);

/** `-var name=value`, as two arguments or inside a shell's command line. */
const VAR_FLAG = /-var[=\0 ](["']?)([\w-]+)=(["']?)/g;

function variablesInArguments(words: readonly string[]): [string, string][] {
  const line = words.join('\0');
  return [...line.matchAll(VAR_FLAG)].map(({ 0: flag, 1: outer, 2: name = '', 3: inner, index }) => {
    const rest = line.slice(index + flag.length);
    const isOwnArgument = flag.includes('\0') || line[index - 1] === '\0';
    const end = inner || outer || (isOwnArgument ? '\0' : /[\s;\0]/);
    return [name, rest.split(end)[0] ?? ''];
  });
}

export async function variablesInTests(texts: readonly string[]): Promise<[string, Json][]> {
  const topLevel = await blocksOf(texts);
  const blocks = [...topLevel, ...topLevel.flatMap(({ blocks }) => blocks)].filter(({ type }) => type === 'variables');
  return blocks.flatMap(({ attributes }) => [...attributes]).map(([name, value]) => [name, literalsIn(value)]);
}

/** A list or an object is given as its HCL. */
const withLiterals = ([name, text]: readonly [string, string]): [string, Json] => [
  name,
  /^[[{]/.test(text) ? [text, ...literalsIn({ text })] : text,
];

export const variablesInEnvironment = (env: Environment): [string, Json][] =>
  Object.entries(env)
    .filter(([name]) => name.startsWith('TF_VAR_'))
    .map(([name, value = '']) => withLiterals([name.slice('TF_VAR_'.length), value]));

/** Where it is not known which of a variable's values Terraform takes, each counts. */
export function allValuesOf(given: readonly (readonly [string, Json])[]): Variables {
  const variables = new Map<string, Json[]>();
  for (const [name, value] of given) variables.set(name, [...(variables.get(name) ?? []), value]);
  return variables;
}

export async function markedForCommand(
  words: readonly string[],
  { root, env }: { root: string; env: Environment },
  paths: SensitivePaths,
): Promise<Marked> {
  const textsOf = (isWanted: (name: string) => boolean): string[] => filesNear(words, root, isWanted).map(readText);
  const scripts = filesNamedIn(words, root).map(readText);
  const extraArguments = Object.entries(env).flatMap(([name, value = '']) =>
    name.startsWith('TF_CLI_ARGS') ? value : [],
  );
  const given = [
    ...variablesInArguments(words),
    ...[...scripts, ...extraArguments].flatMap((line) => variablesInArguments([line])),
  ];
  const fromFiles = await Promise.all(textsOf(isVariableFile).map((text) => variablesIn([text])));
  const variables = allValuesOf([
    ...variablesInEnvironment(env),
    ...given.map(withLiterals),
    ...fromFiles.flatMap((inFile) => [...inFile]),
    ...(await variablesInTests(textsOf(isTestFile))),
  ]);
  return markedIn(textsOf(isTerraformFile), paths, variables);
}
