// What Terraform needs in order to run one module's files.
import { isJsonObject, type Json, parseJson } from '../text/json.ts';
import { type HclBlock, type HclExpression, HclSyntaxError, parseHcl } from './parse.ts';

export interface Outline {
  /** False where a file does not parse. Terraform has the better message for that. */
  isWhole: boolean;
  /** Each as `namespace/name`. */
  providers: string[];
  /** The provider of each `provider` block, as `namespace/name`, and whether the block has an alias. */
  configurations: { provider: string; isAlias: boolean }[];
  variables: string[];
  /** The outputs that are not marked as sensitive. */
  plainOutputs: string[];
  hasModules: boolean;
  hasBackend: boolean;
  /** The providers' version constraints, which only `init` checks. */
  constraints: string[];
  /** The version of each provider whose constraint allows only one, by `namespace/name`. */
  pins: Map<string, string>;
}

const ONE_VERSION = /^\s*=?\s*v?(\d+\.\d+\.\d+(?:-[\w.]+)?)\s*$/;
const USES_A_PROVIDER = ['resource', 'data', 'ephemeral'];
const LABEL_COUNTS: Record<string, number> = {
  resource: 2,
  data: 2,
  ephemeral: 2,
  provider: 1,
  variable: 1,
  module: 1,
  output: 1,
};

function expressionOf(value: Json): HclExpression {
  if (typeof value === 'string') return { text: value, line: 1, string: value };
  const expression = { text: JSON.stringify(value), line: 1 };
  if (!isJsonObject(value)) return expression;
  const entries = Object.entries(value).map(([key, member]) => [key, expressionOf(member)] as const);
  return { ...expression, objects: [new Map(entries)] };
}

/** JSON does not tell blocks from attributes, so each object counts as both. */
function blocksInJson(type: string, value: Json | undefined, labels: string[] = []): HclBlock[] {
  if (Array.isArray(value)) return value.flatMap((item) => blocksInJson(type, item, labels));
  if (!isJsonObject(value)) return [];
  const entries = Object.entries(value);
  if (labels.length < (LABEL_COUNTS[type] ?? 0)) {
    return entries.flatMap(([label, body]) => blocksInJson(type, body, [...labels, label]));
  }
  const blocks = ['', 'terraform'].includes(type) ? entries.flatMap(([key, body]) => blocksInJson(key, body)) : [];
  return [{ type, labels, line: 1, blocks, attributes: expressionOf(value).objects?.[0] ?? new Map() }];
}

/** Of a file in HCL or JSON. Undefined where it does not parse. */
export async function rootOf(text: string): Promise<HclBlock | undefined> {
  const json = parseJson(text);
  if (json !== undefined) return blocksInJson('', json)[0];
  try {
    return await parseHcl(text);
  } catch (error) {
    if (error instanceof HclSyntaxError) return undefined;
    throw error;
  }
}

/** The top-level blocks of those texts that parse. */
export const blocksOf = async (texts: readonly string[]): Promise<HclBlock[]> =>
  (await Promise.all(texts.map(rootOf))).flatMap((root) => root?.blocks ?? []);

function localProviderOf({ type, labels: [label = ''], attributes }: HclBlock): string | undefined {
  if (type === 'provider') return label;
  if (!USES_A_PROVIDER.includes(type)) return undefined;
  return attributes.get('provider')?.text.match(/[\w-]+/)?.[0] ?? label.split('_')[0];
}

export async function outlineOf(texts: readonly string[]): Promise<Outline> {
  const files = await Promise.all(texts.map(rootOf));
  const topLevel = files.flatMap((file) => file?.blocks ?? []);
  const blocks = [...topLevel, ...topLevel.flatMap((block) => (block.type === 'check' ? block.blocks : []))];
  const ofType = (type: string): HclBlock[] => blocks.filter((block) => block.type === type);
  const settings = ofType('terraform').flatMap((block) => block.blocks);
  const requirements = settings.filter(({ type }) => type === 'required_providers');
  const required = new Map(requirements.flatMap(({ attributes }) => [...attributes]));

  function addressOf(localName: string): string {
    const address = required.get(localName)?.objects?.[0]?.get('source')?.string ?? localName;
    const [name, namespace = 'hashicorp'] = address.toLowerCase().split('/').reverse();
    return `${namespace}/${name}`;
  }
  const localNames = [...required.keys(), ...blocks.flatMap((block) => localProviderOf(block) ?? [])];
  const pins = [...required].flatMap(([name, requirement]) => {
    const constraint = requirement.string ?? requirement.objects?.[0]?.get('version')?.string ?? '';
    const version = ONE_VERSION.exec(constraint)?.[1];
    return version === undefined ? [] : [[addressOf(name), version] as const];
  });
  return {
    pins: new Map(pins),
    isWhole: !files.includes(undefined),
    providers: [...new Set(localNames.filter((name) => name !== 'terraform').map(addressOf))],
    configurations: ofType('provider').map(({ labels: [name = ''], attributes }) => ({
      provider: addressOf(name),
      isAlias: attributes.has('alias'),
    })),
    variables: ofType('variable').flatMap(({ labels }) => labels),
    plainOutputs: ofType('output').flatMap(({ labels, attributes }) =>
      attributes.get('sensitive')?.text === 'true' ? [] : labels,
    ),
    hasModules: ofType('module').length > 0,
    hasBackend: settings.some(({ type }) => type === 'backend' || type === 'cloud'),
    constraints: [
      ...[...required.values()].map(({ text }) => text),
      ...ofType('provider').flatMap(({ attributes }) => attributes.get('version')?.text ?? []),
    ],
  };
}
