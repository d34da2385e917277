// The modules of a repository on one side of a change.
import { type Declarations, declarationsOf } from '../../hcl/modules/declarations.ts';
import { isForShowOrTest, terraformFoldersUnder } from '../../hcl/modules/folders.ts';
import { filesOfModule } from '../../hcl/modules/tree.ts';
import { pathFrom } from '../../text/paths.ts';

export interface OwnModule extends Declarations {
  /** From the repository's root, which itself is `.`. */
  path: string;
  folder: string;
}

/** By path. */
export type OwnModules = ReadonlyMap<string, OwnModule>;

/** Those under `folder`, which is the repository's root `top` or lies in it. Examples and tests are none. */
export async function readModules(top: string, folder: string): Promise<OwnModules> {
  const modules = new Map<string, OwnModule>();
  for (const own of terraformFoldersUnder(folder).filter((it) => !isForShowOrTest(pathFrom(folder, it)))) {
    const path = pathFrom(top, own) || '.';
    modules.set(path, { path, folder: own, ...(await declarationsOf({ folder: own, files: filesOfModule(own) })) });
  }
  return modules;
}
