// The variables of a user's command: the user's own, but for those that choose programs, clouds and proxies.
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CLOUDS } from '../../clouds/clouds.ts';
import type { Environment } from '../../model/environment.ts';
import type { RunSettings } from '../../runner/settings.ts';
import type { Session } from '../../session/session.ts';
import type { ProviderProgram, TerraformProgram } from '../../terraform/install/programs.ts';
import { EXE } from '../../terraform/install/release.ts';
import { writeCliConfig } from '../../terraform/mirror.ts';

// AWS_CA_BUNDLE would hide the proxy's certificate. It gets no new value, since AWS's SDK refuses any when a provider
// brings its own HTTP client.
const REPLACED =
  /^(TF_(CLI_CONFIG_FILE|PLUGIN_CACHE_.*|REATTACH_PROVIDERS)|TERRAFORM_CONFIG|(ALL|NO)_PROXY|AWS_CA_BUNDLE|PATH)$/i;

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

export function commandEnvironment(
  settings: RunSettings,
  session: Session,
  given: Environment,
  folder: string,
): Environment {
  const isKept = (name: string): boolean =>
    !REPLACED.test(name) && !CLOUDS.some(({ variables }) => variables.test(name));
  const certificate = given.SSL_CERT_FILE;
  return {
    ...Object.fromEntries(Object.entries(settings.env).filter(([name]) => isKept(name))),
    ...given,
    ...session.variables,
    ...(certificate && { CURL_CA_BUNDLE: certificate, NODE_EXTRA_CA_CERTS: certificate }),
    NO_PROXY: 'localhost,127.0.0.1,::1',
    // Google's own Go tests take this as the folder for cassettes of their own.
    ...(session.variables.VCR_PATH && { VCR_PATH: folder }),
    TFVCR_SUFFIX: session.seed,
    TF_VAR_tfvcr_suffix: session.seed,
    TF_VAR_tfvcr_project: session.place.project,
  };
}
