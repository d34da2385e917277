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

// With no name for a range, GKE makes one, so the project's default network will do.
const config = `export default {
  modules: ${JSON.stringify(modules)},
  examples: {
    ${JSON.stringify(join(checkout, 'examples/*'))}: ({ project, zone }) => ({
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
    }),
  },
};`;
mkdirSync(output, { recursive: true });
writeFileSync(join(output, 'tfvcr.config.ts'), config);

// Accelerators cost nothing in the emulator.
const recorded = await runTests(output, [...RECORD_FROM_EMULATOR, '--allow', 'gpu', ...flags]);
const replayed = await runTests(output, flags);
const results = recorded.map(
  (test) => (test.status === 'passed' && replayed.find(({ name }) => name === test.name)) || test,
);
const rest = results.filter(({ status }) => status !== 'passed');
console.log(`${results.length - rest.length} of ${results.length} examples record and replay. See ${output}.`);
for (const { name, failure, reason } of rest) console.log(`\n${name}: ${failure?.message ?? reason}`);
