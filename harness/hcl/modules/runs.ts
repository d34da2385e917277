// The run blocks of a `.tftest.hcl` file, each as a plain config that calls its module with its variables.
import { dirname, resolve } from 'node:path';
import { readText } from '../../text/file.ts';
import { rootOf } from '../outline.ts';
import type { HclBlock } from '../parse.ts';
import { variableFilesIn } from '../step-files.ts';
import { callsAmong, quoteHcl } from './calls.ts';
import { type Declarations, declarationsOf, fieldsOfKind, isRequired } from './declarations.ts';
import { PROJECT_VARIABLES } from './own-tests.ts';
import { isLocalSource } from './sources.ts';
import { filesOfModule, isModuleFolder } from './tree.ts';

export interface PlainRun {
  name: string;
  /** The run is `module.NAME`. Before it stand the earlier runs that it may need. */
  config: string;
  /** The same config, growing by one earlier run at a time, since a run may read what another has made. */
  setUps: string[];
  /** False for `command = plan`, and under a mocked provider. */
  isApplied: boolean;
}

interface Run {
  name: string;
  source: string;
  /** Its `module` block. */
  call: string;
  /** The outputs that its assertions read, as the items of a list. */
  reads: string;
  block: HclBlock;
}

/** Expressions as they are written, by name. */
type Variables = Map<string, string>;

function variablesAmong(blocks: readonly (HclBlock | undefined)[]): Variables {
  return new Map(blocks.flatMap((block) => [...(block?.attributes ?? [])].map(([name, { text }]) => [name, text])));
}

const ofType = ({ blocks }: HclBlock, wanted: string): HclBlock[] => blocks.filter(({ type }) => type === wanted);

/** The file's own variables become locals, and earlier runs become modules. */
const inPlainConfig = (text: string, ofFile: Variables): string =>
  text
    .replace(/(?<![\w.-])run\./g, 'module.')
    .replace(/(?<![\w.-])var\.([\w-]+)/g, (whole, name: string) => (ofFile.has(name) ? `local.${name}` : whole));

function argumentsOf(run: HclBlock, module: Declarations | undefined, ofFile: Variables): string[] {
  const own = variablesAmong(ofType(run, 'variables'));
  const given = new Map([...[...ofFile.keys()].map((name) => [name, `var.${name}`] as const), ...own]);
  const variables = module ? fieldsOfKind(module, 'variable') : [];
  // What the file leaves open comes from the environment.
  for (const { name } of variables.filter(isRequired)) given.set(name, given.get(name) ?? `var.${name}`);
  for (const name of PROJECT_VARIABLES.filter((it) => given.has(it))) given.set(name, 'var.tfvcr_project');
  const isTaken = (name: string): boolean => (module ? module.fields.has(`var.${name}`) : own.has(name));
  return [...given].filter(([name]) => isTaken(name)).map(([name, text]) => `${name} = ${inPlainConfig(text, ofFile)}`);
}

async function readRun(block: HclBlock, directory: string, ofFile: Variables): Promise<Run> {
  const [name = ''] = block.labels;
  const { source: written = '.', version } = callsAmong([block])[0] ?? {};
  const folder = isLocalSource(written) ? resolve(directory, written) : undefined;
  const isAtHand = folder !== undefined && isModuleFolder(folder);
  const module = isAtHand ? await declarationsOf({ folder, files: filesOfModule(folder) }) : undefined;
  const source = folder ?? written;
  const lines = [
    `source = ${quoteHcl(source)}`,
    ...(version ? [`version = ${quoteHcl(version)}`] : []),
    ...argumentsOf(block, module, ofFile),
  ];
  const conditions = ofType(block, 'assert').map(({ attributes }) => attributes.get('condition')?.text ?? '');
  const inAssertions = inPlainConfig(conditions.join('\n'), ofFile).replace(/(?<![\w.-])output\./g, `module.${name}.`);
  return {
    name,
    source,
    call: `module ${quoteHcl(name)} {\n${lines.join('\n')}\n}`,
    reads: (inAssertions.match(/module\.[\w-]+\.[\w-]+/g) ?? []).join(', '),
    block,
  };
}

const isApply = ({ block }: Run): boolean => block.attributes.get('command')?.text !== 'plan';

const isTakenIn = (texts: readonly string[], { name }: Run): boolean =>
  texts.some((text) => text.includes(`module.${name}.`));

/** Terraform keeps one state for each source. So what the last apply of each other one has made is still there. */
function withEarlierRuns(run: Run, earlierRuns: readonly Run[], providers: readonly string[]): Run[] {
  const needed = [run];
  for (const earlier of earlierRuns.toReversed()) {
    const isStillThere = isApply(earlier) && needed.every(({ source }) => source !== earlier.source);
    const isTaken = isTakenIn([run.reads, ...providers, ...needed.map(({ call }) => call)], earlier);
    if (isStillThere || isTaken) needed.unshift(earlier);
  }
  return needed;
}

/** A run that expects a failure shows nothing of what its variables do, and is left out. */
export async function plainRunsOf(file: string, directory: string): Promise<PlainRun[]> {
  const root = await rootOf(readText(file));
  if (root === undefined) return [];
  const variableFiles = [...new Set([directory, dirname(file)])].flatMap(variableFilesIn);
  const ofFile = variablesAmong([...(await Promise.all(variableFiles.map(rootOf))), ...ofType(root, 'variables')]);
  const locals = [...ofFile].map(([name, text]) => `${name} = ${text}`);
  const providers = ofType(root, 'provider').map(({ text = '' }) => inPlainConfig(text, ofFile));
  const blocks = ofType(root, 'run').filter(({ attributes }) => !attributes.has('expect_failures'));
  const runs = await Promise.all(blocks.map((block) => readRun(block, directory, ofFile)));
  const isMocked = ofType(root, 'mock_provider').length > 0;

  function configOf(included: readonly Run[]): string {
    const absent = runs.filter((run) => !included.includes(run));
    const usable = providers.filter((text) => !absent.some((run) => isTakenIn([text], run)));
    const body = [`locals {\n${locals.join('\n')}\n}`, ...usable, ...included.map(({ call }) => call)].join('\n');
    const inputs = new Set([...body.matchAll(/(?<![\w.-])var\.([\w-]+)/g)].map(([, name]) => name));
    return [...[...inputs].map((name) => `variable "${name}" {}`), body].join('\n');
  }

  return runs.map((run, index) => {
    const needed = withEarlierRuns(run, runs.slice(0, index), providers);
    return {
      name: run.name,
      config: `${configOf(needed)}\nlocals {\ntfvcr_reads = [${run.reads}]\n}`,
      setUps: needed.slice(1).map((_, count) => configOf(needed.slice(0, count + 1))),
      isApplied: !isMocked && isApply(run),
    };
  });
}
