// The variables of a test binary.
import { delimiter, join } from 'node:path';
import type { Environment } from '../../model/environment.ts';
import { homeVariables } from '../../terraform/environment.ts';
import { logVariables } from '../../terraform/log.ts';
import { writeCliConfig } from '../../terraform/mirror.ts';
import { commandEnvironment } from '../command-environment.ts';
import type { Start } from './test-process.ts';

/** terraform-plugin-testing would name its providers under Terraform's registry. */
const FOR_OPENTOFU = { TF_ACC_PROVIDER_HOST: 'registry.opentofu.org', TF_ACC_PROVIDER_NAMESPACE: 'hashicorp' };
/** The test makes its provider anew for every command, and Go would spend time collecting the old ones. */
const LESS_GARBAGE_COLLECTION = { GOGC: '400' };

/** `bin` holds the `terraform` that asks tfvcr, and `work` is for the framework's folders. */
export async function testEnvironment(start: Start, bin: string, work: string): Promise<Environment> {
  const { test, home, session, settings, worker } = start;
  const { flavor } = await settings.programs.terraform(settings.terraform);
  const clouds = session.accounts.map(({ cloud }) => cloud);
  const given: Environment = {
    ...worker.route.variablesFor(clouds, test.provider),
    // Credentials in the user's home have no part in a run that reaches no cloud.
    ...(!session.isReal && homeVariables(home)),
    ...(flavor === 'opentofu' && FOR_OPENTOFU),
    ...(!settings.cold && LESS_GARBAGE_COLLECTION),
    ...Object.assign({}, ...session.accounts.map(({ cloud, place, env }) => cloud.goTestVariables?.(place, env))),
    ...session.accountVariables.values,
    PATH: [bin, settings.env.PATH].join(delimiter),
    TF_ACC: '1',
    TF_ACC_TERRAFORM_PATH: join(bin, 'terraform'),
    TF_ACC_TEMP_DIR: work,
    TF_CLI_CONFIG_FILE: await writeCliConfig(home, []),
    PLUGIN_UNIX_SOCKET_DIR: home,
    CHECKPOINT_DISABLE: '1',
    ...logVariables(settings.env, worker.folder),
  };
  return commandEnvironment(settings.env, session, given, home);
}
