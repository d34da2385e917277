// The tests of hard-cases.ts, which copies this folder and adds large.txt.
import { defineSuite, type StepContext } from 'tfvcr';

const withAlias = ({ uniqueName }: StepContext, label: string): string => `
  provider "google" {
    alias = "east"
    zone  = "us-east1-b"
  }
  resource "google_compute_network" "main" {
    name = "${uniqueName('net')}"
  }
  resource "google_container_cluster" "main" {
    provider            = google.east
    name                = "${uniqueName('east')}"
    network             = google_compute_network.main.name
    initial_node_count  = 1
    deletion_protection = false
    resource_labels     = { step = "${label}" }
  }`;

// The empty block is the root's own configuration, beside the child's.
const withChild = ({ uniqueName }: StepContext, label: string): string => `
  provider "google" {}
  module "child" {
    source = "./own-provider"
    name   = "${uniqueName('child')}"
    label  = "${label}"
  }`;

/** The provider sleeps after each of these, so that IAM can catch up. */
const account = ({ uniqueName, project }: StepContext): string => `
  resource "google_service_account" "main" {
    account_id = "${uniqueName('sa')}"
  }
  resource "google_project_iam_member" "main" {
    project = "${project}"
    role    = "roles/logging.logWriter"
    member  = google_service_account.main.member
  }`;

const large = ({ uniqueName }: StepContext): string => `
  resource "google_compute_network" "main" {
    name                    = "${uniqueName('net')}"
    auto_create_subnetworks = false
    description             = file("./large.txt")
  }`;

export default defineSuite({
  service: 'bench',
  tests: [
    { name: 'alias', steps: (context) => ['one', 'two'].map((label) => ({ config: withAlias(context, label) })) },
    { name: 'child', steps: (context) => ['one', 'two'].map((label) => ({ config: withChild(context, label) })) },
    { name: 'large', steps: (context) => [{ config: large(context) }] },
    ...Array.from({ length: 8 }, (_, index) => ({
      name: `pause${index}`,
      steps: (context: StepContext) => [{ config: account(context) }],
    })),
  ],
});
