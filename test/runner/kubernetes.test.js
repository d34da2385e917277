// The real kubernetes and helm providers, against a real API server in the emulator and then against the cassette.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { makeFolder, runTests, tfvcr } from '../support/cli.js';

const RECORD = ['--mode', 'record', '--upstream', 'emulator'];

const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: demo\nversion: 0.1.0\n',
  'chart/templates/all.yaml': `apiVersion: v1
kind: Secret
metadata: { name: db }
stringData: { password: "{{ .Values.password }}" }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data: { color: "{{ .Values.color }}" }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web, color: "{{ .Values.color }}" } }
    spec: { containers: [{ name: web, image: nginx }] }
`,
};

const SUITE = `
import { defineSuite } from 'tfvcr';
const { COLOR = 'blue', PASSWORD = 'second-Passw0rd' } = process.env;
const cluster = ({ uniqueName, zone }) => \`
resource "google_container_cluster" "c" {
  name                = "\${uniqueName('c')}"
  location            = "\${zone}"
  initial_node_count  = 1
  deletion_protection = false
}
locals {
  host = format("https://%s", google_container_cluster.c.endpoint)
  ca   = base64decode(google_container_cluster.c.master_auth[0].cluster_ca_certificate)
}\`;
const release = (context, color, password) => \`\${cluster(context)}
provider "helm" {
  kubernetes = { host = local.host, cluster_ca_certificate = local.ca }
}
resource "helm_release" "r" {
  name   = "demo"
  chart  = \${JSON.stringify(process.cwd() + '/chart')}
  values = [yamlencode({ password = "\${password}", color = "\${color}" })]
}\`;
const objects = (context, color, password) => \`\${cluster(context)}
provider "kubernetes" {
  host                   = local.host
  cluster_ca_certificate = local.ca
}
resource "kubernetes_namespace_v1" "app" {
  metadata { name = "app" }
}
resource "kubernetes_secret_v1" "s" {
  metadata {
    name      = "db"
    namespace = kubernetes_namespace_v1.app.id
  }
  data = { password = "\${password}", pin = "471" }
}
resource "kubernetes_service_v1" "web" {
  metadata { name = "web" }
  spec {
    type = "LoadBalancer"
    port { port = 80 }
  }
}
resource "kubernetes_config_map_v1" "m" {
  metadata { name = "m" }
  data = { color = "\${color}", project = "\${context.project}", ca = local.ca }
}\`;
const steps = (config) => (context) => [
  { config: config(context, 'red', 'first-Passw0rd') },
  { config: config(context, COLOR, PASSWORD) },
];
export default defineSuite({
  service: 'inside',
  tests: [{ name: 'helm', steps: steps(release) }, { name: 'kubernetes', steps: steps(objects) }],
});`;

const FILES = { ...CHART, 'suites/inside.suite.ts': SUITE };
const failuresOf = ({ tests }) => Object.values(tests).map(({ failure }) => failure?.message);

t.test('what is inside a cluster records, keeps no secret, and replays without an API server', async (t) => {
  const folder = makeFolder(t, FILES);
  t.same(failuresOf(await runTests(folder, RECORD)), [undefined, undefined]);

  for (const name of ['helm', 'kubernetes']) {
    const cassette = readFileSync(join(folder, `cassettes/inside/${name}.har`), 'utf8');
    const secrets = ['first-Passw0rd', 'second-Passw0rd'].flatMap((secret) => [secret, btoa(secret)]);
    // A Helm release is gzip in base64, which a Secret puts in base64 again.
    const found = [...secrets, `"${btoa('471')}`, 'SDRzSU', 'emulated-project'].filter((it) => cassette.includes(it));
    t.same(found, [], name);
  }
  t.equal((await tfvcr(['cassettes'], { cwd: folder })).exitCode, 0);

  const offline = { KUBEBUILDER_ASSETS: join(folder, 'nothing') };
  t.same(failuresOf(await runTests(folder, ['--route', 'endpoints'], offline)), [undefined, undefined]);
  t.match(failuresOf(await runTests(folder, [], { COLOR: 'green' })), [/green/, /green/]);
  t.match(failuresOf(await runTests(folder, [], { PASSWORD: 'another-Passw0rd' })), [
    /another secret/,
    /another secret/,
  ]);
});

t.test('without kube-apiserver and etcd, a recording says how to get them', async (t) => {
  const folder = makeFolder(t, FILES);
  const run = await runTests(folder, [...RECORD, '--grep', 'kubernetes'], { KUBEBUILDER_ASSETS: folder });
  t.match(failuresOf(run), [/needs\s+kube-apiserver\s+and\s+etcd:\s+install\s+micromamba/]);
});
