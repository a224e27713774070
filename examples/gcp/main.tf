# An install stack for GCP, for either generation of the control plane. terraform_data stands in
# for the google_* resources, so it runs without a cloud account. NUON_API_URL names the server.

data "stack_config" "this" {
  install_id    = var.install_id
  phone_home_id = var.phone_home_id
}

locals {
  config = data.stack_config.this
  gcp    = local.config.gcp
  roles = {
    for name, role in merge(local.gcp.break_glass_roles, local.gcp.custom_roles) :
    name => role if role.enabled
  }
}

resource "terraform_data" "network" {
  input = { name = var.network_name, region = local.gcp.region }
}

resource "terraform_data" "role" {
  for_each = local.roles
  input    = { name = each.key, permissions = each.value.permissions }
}

resource "terraform_data" "secret" {
  for_each = toset(nonsensitive(keys(local.config.secrets)))
  input    = { name = "${local.config.install_id}-${each.key}" }
}

resource "terraform_data" "runner" {
  input = {
    id           = local.config.runner_id
    machine_type = local.gcp.runner_machine_type
    init_script  = local.gcp.runner_init_script_url
    network      = terraform_data.network.output.name
  }
}

resource "stack_phone_home" "this" {
  install_id       = local.config.install_id
  phone_home_id    = var.phone_home_id
  phone_home_url   = var.install_id == null ? null : local.config.phone_home_url
  stack_version_id = local.config.stack_version_id
  phone_home_type  = "gcp"

  # The control plane stores each value as a string, so lists go comma-joined.
  payload = jsonencode({
    network_name = terraform_data.network.output.name
    runner_id    = terraform_data.runner.output.id
    roles        = join(",", [for role in terraform_data.role : role.output.name])
    secrets      = join(",", [for secret in terraform_data.secret : secret.output.name])
  })
}

output "config" {
  description = "Part of what the control plane gave."
  value = {
    install_id   = local.config.install_id
    cloud        = local.config.cloud
    runner_id    = local.config.runner_id
    machine_type = local.gcp.runner_machine_type
    roles        = keys(local.roles)
  }
}
