variable "name" {}
variable "label" {}

provider "google" {
  zone = "us-east1-b"
}

resource "google_container_cluster" "main" {
  name                = var.name
  initial_node_count  = 1
  deletion_protection = false
  resource_labels     = { step = var.label }
}
