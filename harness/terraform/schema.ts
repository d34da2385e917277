// A provider's schema, as `terraform providers schema -json` prints it.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Environment } from '../model/environment.ts';
import { UsageError } from '../model/errors.ts';
import { inCleanHome } from './environment.ts';
import { remember } from './install/cache.ts';
import type { Programs, ProviderProgram, TerraformProgram } from './install/programs.ts';
import { writeCliConfig } from './mirror.ts';

const LIMITS = { maxBuffer: 500e6, timeout: 5 * 60_000 };

/** The schema is under `provider_schemas[provider.sourceAddress]`. Each binary is asked once. */
export function readProviderSchema(
  programs: Programs,
  terraform: TerraformProgram,
  provider: ProviderProgram,
  env: Environment,
): Promise<string> {
  const key = [provider.digest, provider.sourceAddress, terraform.flavor, terraform.version];
  return remember(join(programs.cacheFolder, 'schemas'), key, () => askSchema(terraform, provider, env));
}

function askSchema(terraform: TerraformProgram, provider: ProviderProgram, env: Environment): Promise<string> {
  return inCleanHome(env, async (home, cleanEnv) => {
    const { name, sourceAddress, version, path } = provider;
    const config = { terraform: { required_providers: { [name]: { source: sourceAddress, version } } } };
    await writeFile(join(home, 'main.tf.json'), JSON.stringify(config));
    const terraformEnv = { ...cleanEnv, TF_CLI_CONFIG_FILE: await writeCliConfig(home, [provider]) };
    const run = async (...args: string[]): Promise<string> => {
      const options = { cwd: home, env: terraformEnv, extendEnv: false, reject: false, ...LIMITS };
      const result = await execa(terraform.path, [...args, '-no-color'], options);
      if (!result.failed) return result.stdout;
      throw new UsageError(
        `Could not read the schema of ${path}. Check that it is a Terraform provider, built for this machine.\n${result.stderr?.trim() || result.shortMessage}`,
      );
    };
    await run('init');
    return run('providers', 'schema', '-json');
  });
}
