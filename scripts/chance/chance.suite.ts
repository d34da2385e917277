// Tests whose traffic chance has a say in.
import type { StepContext, Suite } from '../../harness/index.ts';

export const network = ({ uniqueName }: StepContext, body = ''): string => `
  resource "google_compute_network" "n" {
    name = "${uniqueName('n')}"
    ${body}
  }`;

export const firewall = ({ uniqueName }: StepContext, body: string): string => `
  resource "google_compute_firewall" "f" {
    name          = "${uniqueName('f')}"
    source_ranges = ["10.0.0.0/8"]
    allow { protocol = "tcp" }
    ${body}
  }`;

const pools = ({ uniqueName, zone }: StepContext, body: string): string => `
  resource "google_container_cluster" "main" {
    name                = "${uniqueName('cluster')}"
    location            = "${zone}"
    initial_node_count  = 1
    deletion_protection = false
  }
  resource "google_container_node_pool" "np" {
    cluster = google_container_cluster.main.id
    ${body}
  }`;

const eightPools = (context: StepContext, extraNodes: number) => ({
  config: pools(context, `count = 8\nname = "pool-\${count.index}"\nnode_count = count.index + ${extraNodes}`),
  expect: { 'google_container_node_pool.np[7]': { node_count: 7 + extraNodes } },
});

const services = `
  resource "google_project_service" "api" {
    for_each           = toset(["container", "compute", "iam"])
    service            = "\${each.key}.googleapis.com"
    disable_on_destroy = false
  }`;

const members = ({ uniqueName }: StepContext): string => `
  resource "google_service_account" "a" { account_id = "${uniqueName('sa')}" }
  resource "google_service_account_iam_member" "m" {
    for_each           = toset(["one", "two", "three"])
    service_account_id = google_service_account.a.name
    role               = "roles/iam.workloadIdentityUser"
    member             = "user:\${each.key}@example.com"
  }`;

/** The provider orders a set by hash, and the hashes change when the project becomes the placeholder. */
const accounts = ({ project }: StepContext): string => `
  network                 = google_compute_network.n.name
  target_service_accounts = [for name in ["web", "api", "jobs"] : "\${name}@${project}.iam.gserviceaccount.com"]`;

export default {
  service: 'chance',
  tests: [
    { name: 'Services', steps: () => [{ config: services }] },
    { name: 'Members', steps: (context) => [{ config: members(context) }] },
    { name: 'Set', steps: (context) => [{ config: network(context) + firewall(context, accounts(context)) }] },
    { name: 'Prefixes', steps: (context) => [{ config: pools(context, 'count = 2\nname_prefix = "p-"') }] },
    { name: 'EightPools', steps: (context) => [eightPools(context, 1), eightPools(context, 2)] },
  ],
} satisfies Suite;
