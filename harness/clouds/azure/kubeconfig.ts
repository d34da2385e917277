// The kubeconfigs that AKS hands out. A stand-in must be well formed, or the provider silently empties `kube_config`.
import type { Secret } from '../../model/cloud.ts';
import { REDACTED, standInFor } from '../../text/redacted.ts';

const SECRET_LINE = /^ *(client-key-data|client-certificate-data|certificate-authority-data|token): *"?([^\s"]+)/gm;

const decode = (base64: string): string => Buffer.from(base64, 'base64').toString();

const secretLines = (text: string): Map<string, string> =>
  new Map([...text.matchAll(SECRET_LINE)].map(([, key = '', value = '']) => [key, value]));

/** The token gets a plain stand-in, because `standInFor` would mistake its hex digits for base64. */
const standInAt = (key: string, value: string): string => (key === 'token' ? REDACTED : standInFor(value));

/** A new kubeconfig that keeps only the server and the user's name, so that no unknown secret is carried over. */
function rebuilt(text: string): string {
  const server = /^ *server: *(\S+)/m.exec(text)?.[1] ?? 'https://example.com';
  const user = /^users:\s+- name: *(\S+)/m.exec(text)?.[1] ?? 'user';
  const lines = [...secretLines(text)].map(([key, value]) => `    ${key}: ${standInAt(key, value)}\n`);
  const isOfCluster = (line: string): boolean => line.includes('certificate-authority-data:');
  // A cluster that signs users in through Entra ID has a command in place of keys.
  const credentials = lines.filter((line) => !isOfCluster(line)).join('') || '    exec:\n      command: kubelogin\n';
  return `apiVersion: v1
kind: Config
clusters:
- name: cluster
  cluster:
    server: ${server}
${lines.filter(isOfCluster).join('')}contexts:
- name: context
  context:
    cluster: cluster
    user: ${user}
current-context: context
users:
- name: ${user}
  user:
${credentials}`;
}

export const kubeconfigStandIn = (base64: string): string => Buffer.from(rebuilt(decode(base64))).toString('base64');

/** The provider shows the text as `kube_config_raw`, and its parts as `kube_config`. */
export function secretsInKubeconfig(base64: string): Secret[] {
  const text = decode(base64);
  const parts = [...secretLines(text)].map(([key, value]) => ({ value, replacement: standInAt(key, value) }));
  return [{ value: text, replacement: rebuilt(text) }, ...parts];
}
