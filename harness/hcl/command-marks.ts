// The sensitive values of a user's command, as far as its files, arguments and variables spell them out.

import type { Environment } from '../model/environment.ts';
import type { SensitivePaths } from '../model/schema.ts';
import { readText } from '../text/file.ts';
import type { Json } from '../text/json.ts';
import { literalsIn, type Marked, markedIn, variablesIn } from './marked.ts';
import { filesNamedIn, filesNear } from './nearby-files.ts';
import { rootOf } from './outline.ts';
import { isTerraformFile } from './step-files.ts';

const isVariableFile = (name: string): boolean => /\.tfvars(\.json)?$/.test(name);
const isTestFile = (name: string): boolean => /\.tftest\.hcl$/.test(name);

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

async function variablesInTests(texts: readonly string[]): Promise<[string, Json][]> {
  const topLevel = (await Promise.all(texts.map(rootOf))).flatMap((root) => root?.blocks ?? []);
  const blocks = [...topLevel, ...topLevel.flatMap(({ blocks }) => blocks)].filter(({ type }) => type === 'variables');
  return blocks.flatMap(({ attributes }) => [...attributes]).map(([name, value]) => [name, literalsIn(value)]);
}

export async function markedForCommand(
  words: readonly string[],
  { root, env }: { root: string; env: Environment },
  paths: SensitivePaths,
): Promise<Marked> {
  const textsOf = (isWanted: (name: string) => boolean): string[] => filesNear(words, root, isWanted).map(readText);
  const inEnvironment = Object.entries(env).filter(([name]) => name.startsWith('TF_VAR_'));
  const scripts = filesNamedIn(words, root).map(readText);
  const extraArguments = Object.entries(env).flatMap(([name, value = '']) =>
    name.startsWith('TF_CLI_ARGS') ? value : [],
  );
  const given = [
    ...inEnvironment.map(([name, value = '']) => [name.slice('TF_VAR_'.length), value] as const),
    ...variablesInArguments(words),
    ...[...scripts, ...extraArguments].flatMap((line) => variablesInArguments([line])),
  ];
  const fromFiles = await Promise.all(textsOf(isVariableFile).map((text) => variablesIn([text])));
  const all: (readonly [string, Json])[] = [
    // A list or an object is given as its HCL.
    ...given.map(
      ([name, text]) => [name, /^[[{]/.test(text) ? [text, ...literalsIn({ text })] : text] as [string, Json],
    ),
    ...fromFiles.flatMap((variables) => [...variables]),
    ...(await variablesInTests(textsOf(isTestFile))),
  ];
  // Which of a variable's values the command takes is not known, so each counts.
  const variables = new Map<string, Json[]>();
  for (const [name, value] of all) variables.set(name, [...(variables.get(name) ?? []), value]);
  return markedIn(textsOf(isTerraformFile), paths, variables);
}
