import { defineSuite, type StepContext } from 'tfvcr';
import { cluster } from '../gke/configs.ts';

const ACCOUNT = 'kubernetes_service_account_v1.app';
const BINDING = 'google_service_account_iam_member.app';

/** A cluster with a namespace, whose service account may act as one of Google's. */
function workload(context: StepContext, team: string): string {
  const { project, uniqueName } = context;
  const settings = `initial_node_count = 1\nworkload_identity_config { workload_pool = "${project}.svc.id.goog" }`;
  return `${cluster(context, settings)}

data "google_client_config" "caller" {}

provider "kubernetes" {
  host                   = "https://\${google_container_cluster.main.endpoint}"
  token                  = data.google_client_config.caller.access_token
  cluster_ca_certificate = base64decode(google_container_cluster.main.master_auth[0].cluster_ca_certificate)
}

resource "google_service_account" "app" {
  account_id = "${uniqueName('app')}"
}

resource "kubernetes_namespace_v1" "app" {
  metadata {
    name   = "app"
    labels = { team = "${team}" }
  }
}

resource "kubernetes_service_account_v1" "app" {
  metadata {
    name        = "app"
    namespace   = kubernetes_namespace_v1.app.id
    annotations = { "iam.gke.io/gcp-service-account" = google_service_account.app.email }
  }
}

resource "google_service_account_iam_member" "app" {
  service_account_id = google_service_account.app.name
  role               = "roles/iam.workloadIdentityUser"
  member             = "serviceAccount:${project}.svc.id.goog[\${kubernetes_service_account_v1.app.id}]"
}`;
}

export default defineSuite({
  service: 'kubernetes',
  tests: [
    {
      name: 'ServiceAccount_workloadIdentity',
      steps: (context) => [
        {
          config: workload(context, 'web'),
          expect: {
            [ACCOUNT]: { id: 'app/app' },
            [BINDING]: { member: `serviceAccount:${context.project}.svc.id.goog[app/app]` },
          },
          expectRequests: [
            { method: 'POST', path: /\/namespaces\/app\/serviceaccounts$/, body: { metadata: { name: 'app' } } },
          ],
        },
        {
          config: workload(context, 'batch'),
          expectActions: { 'kubernetes_namespace_v1.app': 'update' },
          expect: { 'kubernetes_namespace_v1.app': { 'metadata.0.labels.team': 'batch' } },
        },
      ],
    },
  ],
});
