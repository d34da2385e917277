// Terraform shows no plan of a run block before it applies it. So the module gets a data source of Terraform's own,
// which tells tfvcr the values of its sensitive variables during that plan.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMarkedSensitive, literalsIn } from '../../hcl/marked.ts';
import { quoteHcl } from '../../hcl/modules/calls.ts';
import { declarationsOf, fieldsOfKind } from '../../hcl/modules/declarations.ts';
import { filesOfModule } from '../../hcl/modules/tree.ts';
import { blocksOf } from '../../hcl/outline.ts';
import type { HclBlock, HclExpression } from '../../hcl/parse.ts';
import { type HttpRequest, jsonResponse } from '../../model/exchange.ts';
import type { LoopbackProxy, ProxyClient } from '../../proxy/proxy.ts';
import type { Recorder } from '../../session/recorder.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../text/json.ts';

const HOST = 'variables.tfvcr.invalid';
const EMPTY_STATE = { version: 4, serial: 0, outputs: {}, resources: [] };

const givenIn = (blocks: readonly HclBlock[]): [string, HclExpression][] =>
  blocks
    .flatMap((it) => [it, ...it.blocks])
    .filter(({ type }) => type === 'variables')
    .flatMap(({ attributes }) => [...attributes]);

/** The variables that a run block makes from a sensitive output of an earlier one. */
function givenSecrets(blocks: readonly HclBlock[]): string[] {
  const outputs = blocks.filter((it) => it.type === 'output' && isMarkedSensitive(it)).map(({ labels }) => labels[0]);
  const takesSecret = (text: string): boolean =>
    [...text.matchAll(/\brun\.[\w-]+\.([\w-]+)/g)].some(([, output]) => outputs.includes(output));
  return givenIn(blocks).flatMap(([name, { text }]) => (takesSecret(text) ? name : []));
}

const isEphemeral = ({ attributes }: { attributes: ReadonlyMap<string, HclExpression> }): boolean =>
  attributes.get('ephemeral')?.text === 'true';

/** Terraform gives an ephemeral value to no data source and prints it nowhere, so tfvcr knows only one that is spelt out. */
export async function notesOnUndisclosed(texts: readonly string[]): Promise<string[]> {
  const blocks = await blocksOf(texts);
  const ephemeral = blocks.filter((it) => it.type === 'variable' && isEphemeral(it)).map(({ labels }) => labels[0]);
  const workedOut = givenIn(blocks).filter(
    ([name, value]) => ephemeral.includes(name) && literalsIn(value).length === 0,
  );
  return [...new Set(workedOut.map(([name]) => name))].map(
    (name) =>
      `The test file works out the ephemeral variable ${name}, so tfvcr cannot learn its value. Only a scrub rule keeps it out of the cassette.`,
  );
}

/** `folder` stands for the module's own, and `texts` are all of the test's files. */
export async function addDisclosure(folder: string, texts: readonly string[], proxy: LoopbackProxy): Promise<void> {
  const variables = fieldsOfKind(await declarationsOf({ folder, files: filesOfModule(folder) }), 'variable');
  const fromSecrets = givenSecrets(await blocksOf(texts));
  const values = variables
    .filter(({ name, attributes }) => attributes.get('sensitive')?.text === 'true' || fromSecrets.includes(name))
    .filter((variable) => !isEphemeral(variable))
    .map(({ name }) => `${quoteHcl(name)} = var.${name}`);
  const source = `data "terraform_remote_state" "tfvcr_variables" {
  backend = "http"
  config = {
    address  = "${proxy.addressOf(HOST)}/"
    username = "tfvcr"
    password = jsonencode({ ${values.join(', ')} })
  }
}
`;
  if (values.length > 0) writeFileSync(join(folder, 'tfvcr-variables.tf'), source, { flag: 'wx' });
}

function variablesIn({ headers }: HttpRequest): JsonObject {
  const login = Buffer.from(headers.authorization?.replace('Basic ', '') ?? '', 'base64').toString();
  const variables = parseJson(login.slice(login.indexOf(':') + 1));
  return isJsonObject(variables) ? variables : {};
}

/** The recorder, but for that data source's requests. */
export const withDisclosure = (recorder: Recorder, onVariables: (variables: JsonObject) => void): ProxyClient => ({
  onError: recorder.onError,
  tunnel: recorder.tunnel,
  async handle(request, proxyCertificate) {
    if (new URL(request.url).host !== HOST) return recorder.handle(request, proxyCertificate);
    onVariables(variablesIn(request));
    return jsonResponse(200, EMPTY_STATE);
  },
});
