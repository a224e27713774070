# An install stack for GCP, for either generation of the control plane. terraform_data stands in
# for the google_* resources, so it runs without a cloud account. NUON_API_URL names the server.

data "stack_config" "this" {
  install_id    = var.install_id
  phone_home_id = var.phone_home_id
}

locals {
  config = data.stack_config.this
  gcp    = local.config.gcp

  # The config has these once the install has a target. A real module asks its provider for them.
  project_id = coalesce(local.gcp.project_id, "example-project")
  region     = coalesce(local.gcp.region, "europe-west4")

  roles = {
    for name, role in merge(local.gcp.break_glass_roles, local.gcp.custom_roles) :
    name => role if role.enabled
  }
}

resource "terraform_data" "network" {
  input = {
    id      = "projects/${local.project_id}/global/networks/${var.network_name}"
    name    = var.network_name
    subnets = { for use in ["public", "private", "runner"] : use => "${var.network_name}-${use}" }
  }
}

resource "terraform_data" "service_account" {
  for_each = toset(concat(["runner", "provision", "maintenance", "deprovision"], keys(local.roles)))
  input    = "${each.key}@${local.project_id}.iam.gserviceaccount.com"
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

locals {
  emails = { for name, account in terraform_data.service_account : name => account.output }
}

resource "stack_phone_home" "this" {
  install_id       = local.config.install_id
  phone_home_id    = var.phone_home_id
  phone_home_url   = var.install_id == null ? null : local.config.phone_home_url
  stack_version_id = local.config.stack_version_id
  phone_home_type  = "gcp"

  payload = jsonencode({
    project_id                   = local.project_id
    region                       = local.region
    network_id                   = terraform_data.network.output.id
    network_name                 = terraform_data.network.output.name
    public_subnet_name           = terraform_data.network.output.subnets.public
    private_subnet_name          = terraform_data.network.output.subnets.private
    runner_subnet_name           = terraform_data.network.output.subnets.runner
    runner_service_account_email = local.emails.runner
    runner_enabled               = true
    provision_sa_email           = local.emails.provision
    maintenance_sa_email         = local.emails.maintenance
    deprovision_sa_email         = local.emails.deprovision
    break_glass_sa_emails        = { for name, role in local.gcp.break_glass_roles : name => local.emails[name] if role.enabled }
    custom_sa_emails             = { for name, role in local.gcp.custom_roles : name => local.emails[name] if role.enabled }
    install_inputs               = local.config.install_inputs

    # Outputs of the module's own.
    runner_id = terraform_data.runner.output.id
    roles     = [for role in terraform_data.role : role.output.name]
    secrets   = [for secret in terraform_data.secret : secret.output.name]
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
