// Whether a folder is a repository of modules.
import { providerOfModule } from '../../analysis/go-module.ts';
import { isForShowOrTest, terraformFoldersUnder } from '../../hcl/modules/folders.ts';
import { pathFrom } from '../../text/paths.ts';

/** The `.tf` files of a provider's repository are its examples and its test data. */
export const hasModules = (folder: string): boolean =>
  !providerOfModule(folder) && terraformFoldersUnder(folder).some((it) => !isForShowOrTest(pathFrom(folder, it)));
