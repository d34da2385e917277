// A filesystem mirror and a CLI config under which `init` installs the given providers, and no others.
import { copyFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { shellCommand } from '../text/shell.ts';
import { isExecutable } from './install/local.ts';
import type { ProviderProgram } from './install/programs.ts';
import { EXE, IS_WINDOWS, PLATFORM, PROVIDER_PREFIX } from './install/release.ts';

/** Where Terraform and OpenTofu each look for a provider whose address names no host. */
export const REGISTRY_HOSTS = ['registry.terraform.io', 'registry.opentofu.org'];

/**
 * Returns the file for TF_CLI_CONFIG_FILE. A second call for one folder replaces the first one's providers.
 * `asOverrides` is for a user's own folder: Terraform then neither checks nor writes its lock file.
 */
export async function writeCliConfig(
  folder: string,
  providers: ProviderProgram[],
  { asOverrides = false } = {},
): Promise<string> {
  const overrides: string[] = [];
  const mirror = resolve(folder, 'mirror');
  rmSync(mirror, { recursive: true, force: true });
  mkdirSync(mirror, { recursive: true });
  for (const { name, sourceAddress, version, path } of providers) {
    const [, ...namespaceAndName] = sourceAddress.split('/');
    for (const host of REGISTRY_HOSTS) {
      const address = [host, ...namespaceAndName].join('/');
      const unpacked = join(mirror, address, version, PLATFORM);
      mkdirSync(unpacked, { recursive: true });
      link(path, join(unpacked, `${PROVIDER_PREFIX}${name}_v${version}${EXE}`));
      overrides.push(`    ${quote(address)} = ${quote(unpacked)}\n`);
    }
  }
  const file = resolve(folder, 'terraform.rc');
  // With no `direct` method, a provider that is not in the mirror is an error and not a download.
  const devOverrides = asOverrides ? `  dev_overrides {\n${overrides.join('')}  }\n` : '';
  const installation = `provider_installation {\n${devOverrides}  filesystem_mirror {\n    path = ${quote(mirror)}\n  }\n}\n`;
  writeFileSync(file, `disable_checkpoint = true\n${installation}`);
  return file;
}

/** A CLI config is HCL 1, which has no `$${`, but reads the escapes of JSON. */
const quote = (text: string): string => JSON.stringify(text).replaceAll('$', '\\u0024');

function link(binary: string, entry: string): void {
  rmSync(entry, { force: true });
  if (IS_WINDOWS) {
    copyFileSync(binary, entry);
    return;
  }
  // Terraform hashes the entry in every command. A two-line wrapper is much faster to hash than a 180 MB provider.
  writeFileSync(entry, `#!/bin/sh\nexec ${shellCommand([binary])} "$@"\n`, { mode: 0o755 });
  if (isExecutable(entry)) return;
  // The wrapper cannot run, because its folder is mounted noexec.
  rmSync(entry);
  symlinkSync(binary, entry);
}
