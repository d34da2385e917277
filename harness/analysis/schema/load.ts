// Gets a schema from what the user named: a saved file, a provider binary, or NAME@VERSION.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Environment } from '../../model/environment.ts';
import { BuildFailure, codeOf, messageOf, UsageError } from '../../model/errors.ts';
import type { Schema } from '../../model/schema.ts';
import { isExecutable } from '../../terraform/install/local.ts';
import type { Programs } from '../../terraform/install/programs.ts';
import { readProviderSchema } from '../../terraform/schema.ts';
import { readText } from '../../text/file.ts';
import { jsonAt, parseJson } from '../../text/json.ts';
import { folderToBuild, providerOfModule } from '../go-module.ts';
import { flattenSchema } from './flatten.ts';

const MAX_BYTES = 400_000_000;
const BINARY_NAME = /^terraform-provider-([a-z\d][a-z\d-]*)/i;

export interface SchemaContext {
  /** Relative paths start here. */
  root: string;
  env: Environment;
  programs: Programs;
  /** The choice of terraform, which is needed only to ask a provider binary for its schema. */
  terraform?: string;
}

/** `FILE#NAME` picks one provider out of a file, unless a file has that very name. */
function splitProviderName(argument: string, root: string): { file: string; only?: string } {
  if (existsSync(resolve(root, argument))) return { file: argument };
  const [, file = argument, only] = /^(.+)#(.+)$/.exec(argument) ?? [];
  return { file, only };
}

/** `argument` is what the user gave to `flag`. Messages name both. */
export async function loadSchema(flag: string, argument: string, context: SchemaContext): Promise<Schema> {
  try {
    const { file, only } = splitProviderName(argument, context.root);
    const document = parseJson(await schemaText(file, context));
    if (document === undefined || jsonAt(document, 'provider_schemas') === undefined) {
      const fault = document === undefined ? 'it is not JSON in UTF-8' : 'it has no "provider_schemas"';
      throw new UsageError(`not a schema: ${fault}. Save one with: terraform providers schema -json`);
    }
    return flattenSchema(document, only);
  } catch (error) {
    if (error instanceof BuildFailure) throw error;
    if (!(error instanceof UsageError || codeOf(error))) throw error;
    throw new UsageError(`${flag} ${argument}: ${messageOf(error)}`);
  }
}

/** The provider that an argument names, with its version or path. Undefined for a saved schema. */
export function providerIn(argument: string, root: string): { name?: string; choice: string } | undefined {
  const source = folderToBuild(argument, root);
  if (source) return { name: providerOfModule(source), choice: argument };
  const path = resolve(root, argument);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) {
    const [, name, version] = /^([\w./-]+)@([^/#]+)$/.exec(argument.trim()) ?? [];
    return version === undefined ? undefined : { name, choice: version };
  }
  const files = stats.isDirectory() ? readdirSync(path) : [basename(path)];
  const name = files.flatMap((file) => BINARY_NAME.exec(file)?.[1] ?? [])[0];
  if (stats.isDirectory() && !name) throw new UsageError('the folder holds no terraform-provider-NAME binary');
  return !/\.json$/i.test(path) && (name || isExecutable(path)) ? { name, choice: argument } : undefined;
}

async function schemaText(argument: string, { root, programs, terraform, env }: SchemaContext): Promise<string> {
  const named = providerIn(argument, root);
  if (named) {
    // Terraform asks a binary for its schema under any name.
    const provider = await programs.provider(named.name ?? 'unnamed', named.choice);
    return readProviderSchema(programs, await programs.terraform(terraform), provider, env);
  }
  const path = resolve(root, argument);
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) throw new UsageError('no such file. Give a saved schema, a provider binary, or NAME@VERSION');
  if (size > MAX_BYTES) throw new UsageError(`it is larger than ${MAX_BYTES} bytes, the limit for a schema`);
  return readText(path);
}
