variable "name" {
  type = string
}

variable "motto" {
  type      = string
  sensitive = true
}

resource "google_compute_network" "this" {
  name                    = var.name
  description             = var.motto
  auto_create_subnetworks = false
}

output "name" {
  value = google_compute_network.this.name
}
