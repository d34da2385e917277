// Terraform shows no plan of a run block before it applies it. So the module gets a data source of Terraform's own,
// which tells tfvcr the values of its sensitive variables during that plan.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMarkedSensitive } from '../../hcl/marked.ts';
import { quoteHcl } from '../../hcl/modules/calls.ts';
import { declarationsOf, fieldsOfKind } from '../../hcl/modules/declarations.ts';
import { filesOfModule } from '../../hcl/modules/tree.ts';
import { blocksOf } from '../../hcl/outline.ts';
import { type HttpRequest, jsonResponse } from '../../model/exchange.ts';
import type { LoopbackProxy, ProxyClient } from '../../proxy/proxy.ts';
import type { Recorder } from '../../session/recorder.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../text/json.ts';

const HOST = 'variables.tfvcr.invalid';
const EMPTY_STATE = { version: 4, serial: 0, outputs: {}, resources: [] };

/** The variables that a run block makes from a sensitive output of an earlier one. */
async function givenSecrets(texts: readonly string[]): Promise<string[]> {
  const blocks = await blocksOf(texts);
  const outputs = blocks.filter((it) => it.type === 'output' && isMarkedSensitive(it)).map(({ labels }) => labels[0]);
  const given = blocks.flatMap((it) => it.blocks).filter(({ type }) => type === 'variables');
  const takesSecret = (text: string): boolean =>
    [...text.matchAll(/\brun\.[\w-]+\.([\w-]+)/g)].some(([, output]) => outputs.includes(output));
  return given
    .flatMap(({ attributes }) => [...attributes])
    .flatMap(([name, { text }]) => (takesSecret(text) ? name : []));
}

/** `folder` stands for the module's own, and `texts` are all of the test's files. */
export async function addDisclosure(folder: string, texts: readonly string[], proxy: LoopbackProxy): Promise<void> {
  const variables = fieldsOfKind(await declarationsOf({ folder, files: filesOfModule(folder) }), 'variable');
  const fromSecrets = await givenSecrets(texts);
  const values = variables
    .filter(({ name, attributes }) => attributes.get('sensitive')?.text === 'true' || fromSecrets.includes(name))
    // A data source may not be given one of these.
    .filter(({ attributes }) => !attributes.has('ephemeral'))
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
