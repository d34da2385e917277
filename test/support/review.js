// Small schemas, repositories and Go tests for reviews.
import { execFileSync } from 'node:child_process';
import { readChange } from '../../dist/analysis/git/change.js';
import { openRepository } from '../../dist/analysis/git/repository.js';
import { review } from '../../dist/analysis/review.js';
import { flattenSchema } from '../../dist/analysis/schema/flatten.js';
import { projectOf } from '../../dist/commands/review.js';
import { settingsOf } from '../../dist/commands/settings.js';
import { makeFolder, writeFiles } from './cli.js';

export const optional = { type: 'string', optional: true };
export const required = { type: 'string', required: true };
export const output = { type: 'string', computed: true };

function body(members) {
  const entries = Object.entries(members);
  return {
    attributes: Object.fromEntries(entries.filter(([, member]) => !member.block)),
    block_types: Object.fromEntries(entries.filter(([, member]) => member.block)),
  };
}

export const block = (members, more = {}) => ({ nesting_mode: 'list', block: body(members), ...more });

export const nested = (members, mode = 'single') => ({
  optional: true,
  nested_type: { nesting_mode: mode, attributes: members },
});

/** As terraform prints it. A name that starts with `data.` is a data source. */
export function schemaJson(resources, provider = 'acme') {
  const group = (isData) =>
    Object.fromEntries(
      Object.entries(resources)
        .filter(([name]) => name.startsWith('data.') === isData)
        .map(([name, members]) => [name.replace('data.', ''), { version: 0, block: body(members) }]),
    );
  const schemas = { resource_schemas: group(false), data_source_schemas: group(true) };
  return { format_version: '1.0', provider_schemas: { [`registry.terraform.io/hashicorp/${provider}`]: schemas } };
}

export const schemaOf = (resources, provider) => flattenSchema(schemaJson(resources, provider));

const IDENTITY = ['-c', 'user.name=tfvcr', '-c', 'user.email=tfvcr@example.com', '-c', 'commit.gpgsign=false'];
export const git = (folder, ...args) =>
  execFileSync('git', [...IDENTITY, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim();

export function commit(folder, files = {}) {
  writeFiles(folder, files);
  git(folder, 'add', '--all');
  git(folder, 'commit', '--quiet', '--allow-empty', '--message', 'Change');
}

/** `base` is committed on `main`, and `change` is left in the work tree. */
export function makeRepository(t, base, change = {}) {
  const folder = makeFolder(t);
  git(folder, 'init', '--quiet', '--initial-branch', 'main');
  commit(folder, base);
  writeFiles(folder, change);
  return folder;
}

export const changeIn = async (folder, ref = 'main') => readChange(await openRepository(folder, ref));

/** Reviews a repository that is also the project. */
export async function reviewIn(folder, before, after, { coverage = [], newProvider, base, ...options } = {}) {
  const change = await changeIn(folder, base);
  const root = change.repository.folder;
  const schemas = { old: schemaOf(before), new: schemaOf(after) };
  const project = await projectOf(await settingsOf(options, { root, env: {} }), newProvider, ['acme']);
  return review({ project, changes: [change], schemas, coverage });
}

export const goFile = (...declarations) => `package pool_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"example.com/terraform-provider-acme/acctest"
)

${declarations.join('\n\n')}
`;

/** `configs` are Go expressions. */
export const goTest = (name, configs, firstLine = 't.Parallel()') => `func ${name}(t *testing.T) {
	${firstLine}
	acctest.VcrTest(t, resource.TestCase{
		Steps: []resource.TestStep{
			${configs.map((config) => `{Config: ${config}},`).join('\n\t\t\t')}
		},
	})
}`;

/** A Go string that configures one pool. */
export const goPool = (settings) => `\`\nresource "acme_pool" "p" {\n${settings}\n}\n\``;
