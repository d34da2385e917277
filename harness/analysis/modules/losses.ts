// From what a plan would destroy to the module and the field that it is a finding on.
import { withoutKeys } from '../../hcl/modules/declarations.ts';
import type { ModuleTree } from '../../hcl/modules/tree.ts';
import { type BreakingChange, resourceOfModule } from '../../model/findings.ts';
import type { Loss } from '../../model/test.ts';
import type { OwnModule } from './modules.ts';
import type { ReadUse } from './reach.ts';

/** The innermost of `modules` on the way to an address, and the rest of the address. */
function ownerOf(address: string, tree: ModuleTree, modules: readonly OwnModule[]): [OwnModule, string] | undefined {
  let owner: [OwnModule, string] | undefined;
  let rest = withoutKeys(address);
  let folder: string | undefined = tree[0].folder;
  let calls = tree[0].calls;
  while (folder !== undefined) {
    const module = modules.find((it) => it.folder === folder);
    if (module) owner = [module, rest];
    const [, name, inner = ''] = /^module\.([\w-]+)\.(.*)/.exec(rest) ?? [];
    folder = calls.find((call) => call.name === name)?.folder;
    calls = tree.find((it) => it.folder === folder)?.calls ?? [];
    rest = inner;
  }
  return owner;
}

/** `changed` are the base's modules that the config calls and the change rewrites. */
export function breakingChangeOf(loss: Loss, use: ReadUse, changed: readonly OwnModule[]): BreakingChange {
  const { address, action, forcedBy } = loss;
  // What the config itself makes may be replaced too, where it takes an output of the module.
  const [module, field] = ownerOf(address, use.tree, changed) ?? [changed[0], withoutKeys(address)];
  const resource = resourceOfModule(module?.path ?? '.');
  const where = `Planned for ${address}, in ${use.label}.`;
  if (action === 'delete')
    return { resource, field, rule: 'upgrade-deletes', message: `An upgrade deletes it. ${where}` };
  const cause =
    forcedBy.length > 0 ? `: ${forcedBy.join(' and ')} ${forcedBy.length > 1 ? 'force' : 'forces'} that` : '';
  return { resource, field, rule: 'upgrade-replaces', message: `An upgrade replaces it${cause}. ${where}` };
}
