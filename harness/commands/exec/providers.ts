// Guesses which providers a command needs, from the Terraform files around it and the scripts that it names.
import { cloudOfProvider } from '../../clouds/clouds.ts';
import { isTerraformFile } from '../../hcl/modules/tree.ts';
import { filesNamedIn, filesNear } from '../../hcl/nearby-files.ts';
import { addressOfProvider, chooseProvider, type ProviderChoice, typeOf } from '../../runner/providers.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { DEFAULT_PROVIDERS } from '../../terraform/install/programs.ts';
import { readText } from '../../text/file.ts';

export interface CommandProviders {
  /** Those that some file names. */
  named: ProviderChoice[];
  /** Where no file names a cloud's provider, the command may still use one: a configured one, or google. */
  guessed: ProviderChoice[];
  all: ProviderChoice[];
}

export function providersForCommand(command: readonly string[], settings: RunSettings): CommandProviders {
  const files = [...filesNear(command, settings.root, isTerraformFile), ...filesNamedIn(command, settings.root)];
  const text = [...command, ...files.map(readText)].join('\n');
  const configured = Object.keys(settings.providers);
  const isNamed = (name: string): boolean =>
    new RegExp(
      `\\b(resource|data|ephemeral|provider)\\W+${typeOf(name)}[_"\\\\]|hashicorp/${typeOf(name)}["\\\\]`,
    ).test(text);
  const found = [...configured, ...Object.keys(DEFAULT_PROVIDERS)].filter(isNamed);
  const likeliest = configured.some(cloudOfProvider) ? configured : ['google'];
  const guessed = found.some(cloudOfProvider) ? [] : likeliest;
  const choose = (names: readonly string[]): ProviderChoice[] =>
    [...new Set(names)].map((name) => chooseProvider(addressOfProvider(name), { provider: name }, {}, settings));
  return { named: choose(found), guessed: choose(guessed), all: choose([...found, ...guessed, ...configured]) };
}
