// A module's repository: a cluster with a pool, its test files, and an example that calls it by its registry source.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { makeFolder, tfvcr, writeFiles } from './cli.js';

export const MODULE = {
  'main.tf': `terraform {
  required_providers {
    google = { source = "hashicorp/google", version = ">= 7.17" }
  }
}
resource "google_container_cluster" "main" {
  name                = var.name
  location            = "us-central1-a"
  network             = var.network
  initial_node_count  = 1
  deletion_protection = false
}
resource "google_container_node_pool" "workers" {
  name       = "workers"
  cluster    = google_container_cluster.main.id
  node_count = 1
  node_config {
    machine_type = var.machine_type
    metadata     = { disable-legacy-endpoints = "true", licence = var.licence }
  }
}
`,
  'variables.tf': `variable "name" {
  description = "Of the cluster"
  type        = string
}
variable "network" {
  description = "Of the cluster"
  default     = "default"
}
variable "machine_type" {
  description = "Of the workers"
  type        = string
  default     = "e2-standard-4"
}
variable "licence" {
  description = "For the workers"
  default     = "none-at-all"
  sensitive   = true
}
`,
  'outputs.tf': `output "name" {
  description = "Of the cluster"
  value       = google_container_cluster.main.name
}
output "ca" {
  description = "Of the cluster"
  value       = google_container_cluster.main.master_auth[0].cluster_ca_certificate
  sensitive   = true
}
`,
  'README.md': `## Inputs

| Name | Description |
|------|-------------|
| name | |
| network | |
| machine\\_type | |
| licence | |
`,
  'tests/basic.tftest.hcl': `run "setup" {
  module { source = "./tests/setup" }
}
run "create" {
  variables {
    name    = run.setup.network
    network = run.setup.network
    licence = "MARK-licence-Zq81xw"
  }
  assert {
    condition     = output.name == run.setup.network
    error_message = "The name is wrong."
  }
}
`,
  'tests/setup/main.tf': `resource "random_id" "suffix" { byte_length = 3 }
resource "google_compute_network" "main" { name = "tf-test-\${random_id.suffix.hex}" }
output "network" { value = google_compute_network.main.name }
`,
  'examples/simple/main.tf': `variable "project_id" {}
module "gke" {
  source  = "acme/gke/google"
  version = "~> 3.0"
  name    = "tf-test-simple"
}
output "ca" { value = module.gke.ca }
output "now" { value = timestamp() }
`,
  'modules/topic/main.tf': 'resource "google_pubsub_topic" "main" { name = "tf-test-topic" }\n',
  'modules/topic/tests/topic.tftest.hcl': 'run "create" {}\n',
};

export const git = (cwd, ...args) =>
  execaSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd });

export function commit(folder) {
  git(folder, 'add', '--all');
  git(folder, 'commit', '--quiet', '--message', 'Change');
}

export function makeRepository(t, files = MODULE) {
  const folder = makeFolder(t, files);
  git(folder, 'init', '--quiet');
  commit(folder);
  return folder;
}

export function edit(folder, path, from, to) {
  const text = readFileSync(join(folder, path), 'utf8');
  if (text.replace(from, to) === text) throw new Error(`${path} has no ${from}`);
  writeFiles(folder, { [path]: text.replace(from, to) });
}

/** `tfvcr report` on what is not committed, with its findings. */
export async function report(t, folder, ...flags) {
  const file = join(makeFolder(t), 'findings.json');
  const run = await tfvcr(['report', '--repo', '.', '--base', 'HEAD', '--json', file, ...flags], { cwd: folder });
  return { ...run, findings: run.exitCode === 2 ? undefined : JSON.parse(readFileSync(file, 'utf8')) };
}

export const rulesIn = ({ findings }) => findings.breakingChanges.map(({ field, rule }) => `${field} ${rule}`);
