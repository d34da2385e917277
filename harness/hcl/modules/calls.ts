// The module calls in one file, and the same file with other sources for them.
import { isJsonObject, type Json, parseJson } from '../../text/json.ts';
import { rootOf } from '../outline.ts';
import type { HclBlock } from '../parse.ts';

export interface ModuleCall {
  /** The label of its `module` block or, in a test file, of its `run` block. */
  name: string;
  /** Undefined where it is worked out, as OpenTofu and newer releases of Terraform allow. */
  source: string | undefined;
  version: string | undefined;
  block: HclBlock;
}

/** The arguments of a `module` block that are none of the module's variables. */
export const META_ARGUMENTS = ['source', 'version', 'count', 'for_each', 'providers', 'depends_on'];

const callOf = (name: string, block: HclBlock): ModuleCall => ({
  name,
  source: block.attributes.get('source')?.string,
  version: block.attributes.get('version')?.string,
  block,
});

export function callsAmong(blocks: readonly HclBlock[]): ModuleCall[] {
  return blocks.flatMap((block) => {
    const [name = ''] = block.labels;
    const candidates = block.type === 'run' ? block.blocks : [block];
    // A block in an override file need not repeat the source.
    const calls = candidates.filter(({ type, attributes }) => type === 'module' && attributes.has('source'));
    return calls.map((call) => callOf(name, call));
  });
}

export async function callsIn(text: string): Promise<ModuleCall[]> {
  const root = text.includes('module') ? await rootOf(text) : undefined;
  return callsAmong(root?.blocks ?? []);
}

/** A string of HCL or of its JSON form that stands for exactly this text. */
const escapeTemplate = (text: string): string => text.replace(/[$%]\{/g, (start) => `${start[0]}${start}`);

export const quoteHcl = (text: string): string => JSON.stringify(escapeTemplate(text));

function withSourcesInJson(json: Json, sources: ReadonlyMap<ModuleCall, string>): string {
  function replace(_key: string, value: Json): Json {
    if (!isJsonObject(value)) return value;
    const { source, version, ...rest } = value;
    const [, path] = [...sources].find(([call]) => call.source === source && call.version === version) ?? [];
    return path === undefined ? value : { ...rest, source: path };
  }
  return JSON.stringify(json, replace, 2);
}

/** Each source is a local path, which may have no `version`. Lines stay where they are, for Terraform's messages. */
export function withSources(text: string, sources: ReadonlyMap<ModuleCall, string>): string {
  const json = parseJson(text);
  if (json !== undefined) return withSourcesInJson(json, sources);
  const lines = text.split('\n');
  function replaceOn(line: number, old: string | RegExp, fresh: string): void {
    lines[line - 1] = lines[line - 1]?.replace(old, () => fresh) ?? '';
  }
  for (const [{ block }, path] of sources) {
    const source = block.attributes.get('source');
    const version = block.attributes.get('version');
    if (source) replaceOn(source.line, source.text, quoteHcl(path));
    if (version) replaceOn(version.line, /\bversion\s*=\s*"[^"]*"/, '');
  }
  return lines.join('\n');
}
