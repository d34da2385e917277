variable "name" {
  type = string
}

variable "motto" {
  type      = string
  sensitive = true
}

module "network" {
  source = "../.."
  name   = var.name
  motto  = var.motto
}

output "name" {
  value = module.network.name
}
