// Access tokens and kubeconfigs. Their secrets are fresh and random, so that a recording has something to scrub.
import { createHash, randomBytes } from 'node:crypto';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../../model/exchange.ts';
import { encodeJwt } from '../../text/jwt.ts';
import { type Answer, ArmError } from './arm.ts';
import { type Cluster, findCluster } from './state.ts';

const base64 = (text: string): string => Buffer.from(text).toString('base64');

const randomPem = (label: string): string =>
  base64(`-----BEGIN ${label}-----\n${randomBytes(48).toString('base64')}\n-----END ${label}-----\n`);

function kubeconfig({ name, properties }: Cluster, user: string): string {
  return `apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: ${randomPem('CERTIFICATE')}
    server: https://${properties.fqdn}:443
  name: ${name}
contexts:
- context:
    cluster: ${name}
    user: ${user}
  name: ${name}
current-context: ${name}
kind: Config
preferences: {}
users:
- name: ${user}
  user:
    client-certificate-data: ${randomPem('CERTIFICATE')}
    client-key-data: ${randomPem('RSA PRIVATE KEY')}
    token: ${randomBytes(64).toString('hex')}
`;
}

export const listCredentials =
  (name: 'clusterUser' | 'clusterAdmin'): Answer =>
  (call) => {
    const cluster = findCluster(call);
    if (name === 'clusterAdmin' && cluster.properties.disableLocalAccounts) {
      throw new ArmError(400, 'BadRequest', 'This cluster has its local accounts disabled.');
    }
    const value =
      cluster.kubeconfigs.get(name) ?? base64(kubeconfig(cluster, `${name}_${call.names.group}_${cluster.name}`));
    cluster.kubeconfigs.set(name, value);
    return jsonResponse(200, { kubeconfigs: [{ name, value }] });
  };

/** Any client that shows a secret, a certificate or a federated token is let in. */
export function issueToken({ body }: HttpRequest, tenant: string): HttpResponse {
  const form = new URLSearchParams(body.toString());
  const appid = form.get('client_id');
  if (!appid || !(form.get('client_secret') || form.get('client_assertion'))) {
    const error_description = 'The request needs client_id, and client_secret or client_assertion.';
    return jsonResponse(401, { error: 'invalid_client', error_description });
  }
  // A client has the same object id in every token.
  const oid = createHash('sha256')
    .update(appid)
    .digest('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
  const access_token = encodeJwt({ tid: tenant, appid, oid }, randomBytes(32).toString('base64url'));
  return jsonResponse(200, { token_type: 'Bearer', expires_in: 3599, access_token });
}
