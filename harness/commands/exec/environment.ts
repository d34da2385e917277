// The programs that a user's command finds.
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Environment } from '../../model/environment.ts';
import type { RunSettings } from '../../runner/settings.ts';
import type { ProviderProgram, TerraformProgram } from '../../terraform/install/programs.ts';
import { EXE } from '../../terraform/install/release.ts';
import { writeCliConfig } from '../../terraform/mirror.ts';

/** OpenTofu where the command names it, unless the user has chosen a program. */
export function terraformForCommand(command: readonly string[], settings: RunSettings): Promise<TerraformProgram> {
  const namesTofu = command.some((argument) => /(^|[\s;&|(])tofu(\s|$)/.test(argument));
  return settings.programs.terraform(settings.terraform ?? (namesTofu ? 'opentofu' : undefined));
}

/** Puts the pinned programs at hand. */
export async function programVariables(
  terraform: TerraformProgram,
  providers: ProviderProgram[],
  folder: string,
  env: Environment,
): Promise<Environment> {
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  const names = terraform.flavor === 'opentofu' ? ['terraform', 'tofu'] : ['terraform'];
  for (const name of names) symlinkSync(terraform.path, join(bin, name + EXE));
  return {
    PATH: [bin, env.PATH ?? env.Path].join(delimiter),
    TF_ACC_TERRAFORM_PATH: terraform.path,
    TF_CLI_CONFIG_FILE: await writeCliConfig(folder, providers, { asOverrides: true }),
    CHECKPOINT_DISABLE: '1',
  };
}
