# A stack for GCP that reads and reports secrets, and keeps every one of them out of the plan and
# the state. NUON_API_URL names the server.

# What may be stored, for ordinary arguments.
data "stack_config" "this" {
  install_id      = var.install_id
  include_secrets = false
}

# The whole config, for write-only arguments and provider blocks.
ephemeral "stack_config" "this" {
  install_id = var.install_id
}

# These stand in for the google_* resources of examples/gcp.
locals {
  gcp    = data.stack_config.this.gcp
  domain = "${local.gcp.project_id}.iam.gserviceaccount.com"
}

resource "stack_phone_home" "this" {
  install_id       = data.stack_config.this.install_id
  phone_home_url   = data.stack_config.this.phone_home_url
  stack_version_id = data.stack_config.this.stack_version_id
  phone_home_type  = "gcp"

  payload_wo = jsonencode({
    project_id                   = local.gcp.project_id
    region                       = local.gcp.region
    network_id                   = "projects/${local.gcp.project_id}/global/networks/main"
    network_name                 = "main"
    public_subnet_name           = "main-public"
    private_subnet_name          = "main-private"
    runner_subnet_name           = "main-runner"
    runner_service_account_email = "runner@${local.domain}"
    runner_enabled               = true
    provision_sa_email           = "provision@${local.domain}"
    maintenance_sa_email         = "maintenance@${local.domain}"
    deprovision_sa_email         = "deprovision@${local.domain}"
    break_glass_sa_emails        = { for name, role in local.gcp.break_glass_roles : name => "${name}@${local.domain}" if role.enabled }
    custom_sa_emails             = { for name, role in local.gcp.custom_roles : name => "${name}@${local.domain}" if role.enabled }
    install_inputs               = { license_key = var.license_key }

    smtp_url = "smtps://app:${ephemeral.stack_config.this.secrets["smtp_password"].value}@mail.example"
  })
  payload_wo_version = var.secrets_version

  inputs_wo         = { license_key = var.license_key }
  inputs_wo_version = var.secrets_version
}
