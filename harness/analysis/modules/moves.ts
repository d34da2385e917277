// Whether `moved` and `removed` blocks take care of a resource or a module call whose address changes.
import { resolve } from 'node:path';
import { callsAmong } from '../../hcl/modules/calls.ts';
import { withoutKeys } from '../../hcl/modules/declarations.ts';
import type { HclBlock } from '../../hcl/parse.ts';
import type { OwnModule, OwnModules } from './modules.ts';

const addressIn = ({ attributes }: HclBlock, key: string): string => withoutKeys(attributes.get(key)?.text ?? '');

const isWithin = (address: string, outer: string): boolean => `${address}.`.startsWith(`${outer}.`);

/** Follows a chain of moves to its end, which must be something that the module has. */
function leadsSomewhere(move: HclBlock, module: OwnModule, seen: readonly HclBlock[] = []): boolean {
  const to = addressIn(move, 'to');
  if ([...module.fields.keys()].some((field) => isWithin(to, field))) return true;
  const next = module.blocks.filter((it) => it.type === 'moved' && addressIn(it, 'from') === to && !seen.includes(it));
  return next.some((it) => leadsSomewhere(it, module, [...seen, it]));
}

const onlyForgets = ({ blocks }: HclBlock): boolean =>
  blocks.some(({ attributes }) => attributes.get('destroy')?.text === 'false');

function isHandledIn(module: OwnModule, address: string): boolean {
  const about = module.blocks.filter((block) => isWithin(addressIn(block, 'from'), address));
  return about.some(
    (it) => (it.type === 'moved' && leadsSomewhere(it, module)) || (it.type === 'removed' && onlyForgets(it)),
  );
}

/** A move from one module into another stands in the module that calls both. */
export function isMoved(address: string, module: OwnModule, all: OwnModules): boolean {
  const isMovedBy = (caller: OwnModule): boolean =>
    callsAmong(caller.blocks).some(
      ({ name, source = '' }) =>
        resolve(caller.folder, source) === module.folder && isHandledIn(caller, `module.${name}.${address}`),
    );
  return isHandledIn(module, address) || [...all.values()].some(isMovedBy);
}
