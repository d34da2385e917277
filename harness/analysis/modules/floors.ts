// The oldest Terraform and the oldest providers that a module accepts.
import type { Declarations } from '../../hcl/modules/declarations.ts';

const LOWER_BOUND = /(?:^|,)\s*(>=|>|~>|=)?\s*v?(\d+(?:\.\d+)*)/g;

/** Its three numbers, and a fourth that is 1 where the version itself is left out. */
type Floor = number[];

function compareFloors(a: Floor, b: Floor): number {
  return a.map((number, index) => number - (b[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

function floorOf(constraint: string): Floor {
  const bounds = [...constraint.matchAll(LOWER_BOUND)].map(([, sign, version = '']) => {
    const [major = 0, minor = 0, patch = 0] = version.split('.').map(Number);
    return [major, minor, patch, Number(sign === '>')];
  });
  return bounds.sort(compareFloors).at(-1) ?? [0, 0, 0, 0];
}

export const isRaised = (before: string, after: string): boolean => compareFloors(floorOf(after), floorOf(before)) > 0;

/** By `required_version` and `provider.NAME`. A provider that the module uses with no constraint has ''. */
export function constraintsOf({ blocks }: Declarations): Map<string, string> {
  const constraints = new Map([['required_version', '']]);
  function add(field: string, constraint: string | undefined): void {
    constraints.set(field, [constraints.get(field), constraint].filter(Boolean).join(', '));
  }
  for (const { type, labels, attributes, blocks: settings } of blocks) {
    if (type === 'resource' || type === 'data') add(`provider.${labels[0]?.split('_')[0]}`, undefined);
    if (type !== 'terraform') continue;
    add('required_version', attributes.get('required_version')?.string);
    const required = settings.filter((it) => it.type === 'required_providers').flatMap((it) => [...it.attributes]);
    for (const [name, { string, objects }] of required) {
      add(`provider.${name}`, string ?? objects?.[0]?.get('version')?.string);
    }
  }
  return constraints;
}
