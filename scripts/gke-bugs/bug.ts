// A bug of a released Google provider, and the configs that its test is made of.
import type { Step } from 'tfvcr';

export interface Bug {
  name: string;
  /** The pull request of hashicorp/terraform-provider-google that fixed it. */
  fix: number;
  /** Releases on each side of the fix, as near to it as conda-forge has them. */
  buggy: string;
  fixed: string;
  /** What the failure on the buggy release must say. */
  reason: RegExp;
  steps: Step[];
}

export const CLUSTER = 'google_container_cluster.main';
export const POOL = 'google_container_node_pool.main';

/** `nested('a.b', 'x = 1')` is `a { b { x = 1 } }`. */
export const nested = (path: string, ...lines: string[]): string =>
  path.split('.').reduceRight((body, name) => `${name} {\n${body}\n}`, lines.join('\n'));

const ignoring = (...names: string[]): string =>
  nested('lifecycle', `ignore_changes = [${names.map((name) => `node_config[0].${name}`).join(', ')}]`);

// Today's GKE adds labels and a kubelet config to every pool. Releases before 6.18.1 and 6.7.0 plan to remove them,
// which are two bugs of their own, and would hide any other.
export const IGNORE_LABELS = ignoring('resource_labels');
export const IGNORE_LABELS_AND_KUBELET = ignoring('resource_labels', 'kubelet_config');

const clusterIn = (location: string, lines: string[]): string => `
resource "google_container_cluster" "main" {
  name                = "tf-test-cluster"
  location            = "${location}"
  deletion_protection = false
  ${lines.join('\n')}
}`;

export const cluster = (...lines: string[]): string => clusterIn('us-central1-a', ['initial_node_count = 1', ...lines]);

export const autopilot = (...lines: string[]): string =>
  clusterIn('us-central1', ['enable_autopilot = true', ...lines]);

export const clusterWithPool = (...lines: string[]): string => `${cluster()}
resource "google_container_node_pool" "main" {
  name               = "workers"
  cluster            = ${CLUSTER}.id
  initial_node_count = 1
  ${lines.join('\n')}
}`;
