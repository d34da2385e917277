// Records each example of terraform-google-modules/terraform-google-kubernetes-engine from the emulator, unedited,
// and replays it. The modules that they use are taken from checkouts beside CHECKOUT, or else downloaded.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { runTests, stop } from './provider/checkout.ts';
import { RECORD_FROM_EMULATOR } from './tfvcr.ts';

const [given, folder, ...flags] = process.argv.slice(2);
if (!given || !folder) stop('Usage: npx jiti scripts/gke-examples.ts CHECKOUT OUTPUT_FOLDER [FLAGS OF tfvcr run]');
const checkout = resolve(given);
const output = resolve(folder);

const USED_MODULES = ['network', 'kms', 'project-factory', 'gcloud', 'cloud-router', 'cloud-nat', 'bastion-host'];
const beside = USED_MODULES.map((name) => [name, join(dirname(checkout), `terraform-google-${name}`)] as const);
const checkouts = [['kubernetes-engine', checkout], ...beside.filter(([, path]) => existsSync(path))];
const modules = Object.fromEntries(checkouts.map(([name, path]) => [`terraform-google-modules/${name}/google`, path]));

const examples = (pattern: string): string => JSON.stringify(join(checkout, 'examples', pattern));
const CREDENTIALS = {
  type: 'authorized_user',
  client_id: 'none',
  client_secret: 'made-up-secret',
  refresh_token: 'made-up-token',
};
const credentialsFile = join(output, 'credentials.json');

// With no name for a range, GKE makes one, so the project's default network will do for most.
const config = `
const onOwnNetwork = ({ uniqueName }) => ({ network: uniqueName('own'), subnetwork: uniqueName('own') });
const withRanges = ({ uniqueName }) => ({
  network: uniqueName('net'),
  subnetwork: uniqueName('net'),
  ip_range_pods: 'pods',
  ip_range_services: 'services',
});
export default {
  modules: ${JSON.stringify(modules)},
  examples: {
    ${examples('*')}: ({ project, zone }) => ({
      network: 'default',
      subnetwork: 'default',
      ip_range_pods: '',
      ip_range_services: '',
      zones: [zone],
      compute_engine_service_account: 'nodes@' + project + '.iam.gserviceaccount.com',
      service_account: 'nodes@' + project + '.iam.gserviceaccount.com',
      network_project_id: project,
      fleet_project_id: project,
      registry_project_ids: [project],
      enable_k8s_beta_apis: [],
      stack_type: 'IPV4',
      credentials_path: ${JSON.stringify(credentialsFile)},
      additional_ip_pod_range_subnetwork: 'default',
      additional_ip_pod_range: 'more-pods',
    }),
    ${examples('*_with_networking')}: onOwnNetwork,
    ${examples('node_pool')}: { cluster_name_suffix: 'a' },
    ${examples('shared_vpc')}: withRanges,
    ${examples('simple_regional_cluster_autoscaling')}: withRanges,
  },
  examplesFixture: ({ uniqueName, region }) => \`
    resource "google_compute_network" "main" {
      name                    = "\${uniqueName('net')}"
      auto_create_subnetworks = false
    }
    resource "google_compute_subnetwork" "main" {
      name          = "\${uniqueName('net')}"
      region        = "\${region}"
      network       = google_compute_network.main.id
      ip_cidr_range = "10.0.0.0/17"
      secondary_ip_range {
        range_name    = "pods"
        ip_cidr_range = "192.168.0.0/18"
      }
      secondary_ip_range {
        range_name    = "services"
        ip_cidr_range = "192.168.64.0/18"
      }
    }\`,
};`;
mkdirSync(output, { recursive: true });
writeFileSync(credentialsFile, JSON.stringify(CREDENTIALS));
writeFileSync(join(output, 'tfvcr.config.ts'), config);

// The emulator has GPUs to spare.
const allowing = ['--allow', 'gpu', ...flags];
const recorded = await runTests(output, [...RECORD_FROM_EMULATOR, ...allowing]);
const replayed = await runTests(output, allowing);
const results = recorded.map(
  (test) => (test.status === 'passed' && replayed.find(({ name }) => name === test.name)) || test,
);
const rest = results.filter(({ status }) => status !== 'passed');
console.log(`${results.length - rest.length} of ${results.length} examples record and replay. See ${output}.`);
for (const { name, failure, reason } of rest) console.log(`\n${name}: ${failure?.message ?? reason}`);
