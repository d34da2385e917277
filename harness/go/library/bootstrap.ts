// Stands in for the google provider's helpers that make shared infrastructure through the API.
import type { StepContext } from '../../model/test.ts';
import { UnreadableCode } from '../code/syntax.ts';
import { locateDeclared } from '../language/names.ts';
import { newSlice } from '../language/slices.ts';
import { OPAQUE, pointerType } from '../language/types.ts';
import { type Call, GoMap, type Native, type Note, Struct, type Value, variableOf } from '../language/values.ts';
import { areStrings } from './strings.ts';

/** What a test needs around it. */
export interface Needs {
  /** HCL blocks, by the name that the Go test asked for. */
  fixtures: Map<string, { label: string; hcl: string }>;
  /** Names that a test uses as it asked for them, and the fixtures that they now mean. */
  renames: Map<string, string>;
  prerequisites: Note[];
}

const DEFAULT_SUBNET_RANGE = '10.77.0.0/20';

const KEY_ALGORITHMS = new Map<string | undefined, string>([
  ['ENCRYPT_DECRYPT', 'GOOGLE_SYMMETRIC_ENCRYPTION'],
  ['ASYMMETRIC_SIGN', 'RSA_SIGN_PKCS1_4096_SHA256'],
  ['ASYMMETRIC_DECRYPT', 'RSA_DECRYPT_OAEP_4096_SHA256'],
]);

const hclString = (text: string): string => JSON.stringify(text).replace(/([$%])\{/g, '$1$1{');

/** The arguments for the API fields that tests override, or `undefined` if there is another. */
function subnetArguments(overrides: Value): string[] | undefined {
  if (overrides !== null && !(overrides instanceof GoMap)) return undefined;
  const { ipCidrRange = DEFAULT_SUBNET_RANGE, secondaryIpRanges = [], ...others } = Object.fromEntries(overrides ?? []);
  if (typeof ipCidrRange !== 'string' || !Array.isArray(secondaryIpRanges) || Object.keys(others).length > 0) return;
  const lines = [`ip_cidr_range = ${hclString(ipCidrRange)}`];
  for (const range of secondaryIpRanges) {
    const values = range instanceof GoMap ? [range.get('rangeName') ?? null, range.get('ipCidrRange') ?? null] : null;
    if (!areStrings(values)) return undefined;
    const [name, cidr] = values.map(hclString);
    lines.push('secondary_ip_range {', `  range_name = ${name}`, `  ip_cidr_range = ${cidr}`, '}');
  }
  return lines;
}

/** Networks and subnets are quick to make and to delete, so each test gets its own. */
function networkNatives(context: StepContext, around: () => Needs): Record<string, Native> {
  function declare(type: string, kind: string, wanted: string, lines: string[]): string {
    const { fixtures } = around();
    const key = `${kind} ${wanted}`;
    const label = fixtures.get(key)?.label ?? `${kind}${fixtures.size + 1}`;
    const body = [`name = ${hclString(context.uniqueName(label))}`, ...lines].map((line) => `  ${line}\n`).join('');
    if (!fixtures.has(key)) fixtures.set(key, { label, hcl: `resource "${type}" "${label}" {\n${body}}\n` });
    return context.uniqueName(label);
  }

  const subnet: Native = ([, wanted, network, overrides = null], { discarded }) => {
    const lines = subnetArguments(overrides);
    if (typeof wanted !== 'string' || typeof network !== 'string' || !lines) return undefined;
    const parent = [...around().fixtures.values()].find(({ label }) => context.uniqueName(label) === network);
    const name = declare('google_compute_subnetwork', 'subnet', wanted, [
      `network = ${parent ? `google_compute_network.${parent.label}.id` : hclString(network)}`,
      `region = ${hclString(context.region)}`,
      ...lines,
    ]);
    if (discarded) around().renames.set(wanted, name);
    return name;
  };

  return {
    BootstrapSharedTestNetwork: ([, wanted]) =>
      typeof wanted === 'string'
        ? declare('google_compute_network', 'net', wanted, ['auto_create_subnetworks = false'])
        : undefined,
    BootstrapSubnet: subnet,
    BootstrapSubnetWithOverrides: subnet,
  };
}

const struct = (fields: Record<string, Value>): Struct => new Struct('', Object.entries(fields));
const pointerTo = (fields: Record<string, Value>): Value => variableOf(struct(fields));

function constant(name: string, { machine, site, home }: Call): string {
  const declaration = home?.()?.get(name) ?? machine.codebase.find(site.file, name);
  const value = declaration && locateDeclared(declaration, name, machine)?.value;
  if (typeof value !== 'string') throw new UnreadableCode(`the constant ${name} is not found`, site);
  return value;
}

/**
 * A key ring can never be deleted, a storage pool holds 10 TB, and taking back a role could break a test that runs
 * beside this one. So these keep the provider's own shared names, and the project must have them already.
 */
function prerequisiteNatives({ project, zone }: StepContext, around: () => Needs): Record<string, Native> {
  const need = (what: string, { machine, site }: Call): void => {
    around().prerequisites.push(machine.note(site, what));
  };
  const grantsRoles =
    (result: Value): Native =>
    (_args, call) => {
      need('the IAM roles that it grants to service agents', call);
      return result;
    };

  return {
    BootstrapIamMembers: grantsRoles(null),
    // These return whether they had to change the policy.
    BootstrapPSARole: grantsRoles(false),
    BootstrapPSARoles: grantsRoles(false),
    BootstrapAllPSARole: grantsRoles(false),
    BootstrapAllPSARoles: grantsRoles(false),
    BootstrapKMSKeyWithPurposeInLocationAndName([, ...args], call) {
      if (!areStrings(args)) return undefined;
      const ring = `projects/${project}/locations/${args[1]}/keyRings/${constant('SharedKeyRing', call)}`;
      const key = `${ring}/cryptoKeys/${args[2]}`;
      const algorithm = KEY_ALGORITHMS.get(args[0]) ?? '';
      const version = pointerTo({ Name: `${key}/cryptoKeyVersions/1`, State: 'ENABLED', Algorithm: algorithm });
      need(`the KMS key ${key}, with its first version enabled`, call);
      return struct({
        KeyRing: pointerTo({ Name: ring }),
        CryptoKey: pointerTo({ Name: key }),
        CryptoKeyVersions: newSlice(pointerType(OPAQUE), [version]),
      });
    },
    BootstrapComputeStoragePool([, ...args], call) {
      if (!areStrings(args)) return undefined;
      const name = `${constant('SharedStoragePoolPrefix', call)}${args[1]}-${args[0]}`;
      const pool = `projects/${project}/zones/${zone}/storagePools/${name}`;
      need(`the storage pool ${pool}`, call);
      return pool;
    },
  };
}

/** Any other helper that reaches for the provider's API client is given up as a whole. */
const apiClient: Native = (_args, { machine, site }) => {
  const message = 'it calls the cloud from Go';
  if (site.file.isTest) return machine.unknown(site, message);
  throw new UnreadableCode(message, site);
};

export const bootstrapNatives = (context: StepContext, around: () => Needs): Record<string, Native> => ({
  ...networkNatives(context, around),
  ...prerequisiteNatives(context, around),
  BootstrapConfig: apiClient,
  GoogleProviderConfig: apiClient,
  // Interpreting it would build every schema of the provider.
  Provider: (_args, { machine, site }) => machine.unknown(site),
});
