# A stack that reads and reports secrets, and keeps every one of them out of the plan and the
# state. NUON_API_URL names the server.

# What may be stored, for ordinary arguments.
data "stack_config" "this" {
  install_id      = var.install_id
  include_secrets = false
}

# The whole config, for write-only arguments and provider blocks.
ephemeral "stack_config" "this" {
  install_id = var.install_id
}

resource "stack_phone_home" "this" {
  install_id       = data.stack_config.this.install_id
  phone_home_url   = data.stack_config.this.phone_home_url
  stack_version_id = data.stack_config.this.stack_version_id
  phone_home_type  = data.stack_config.this.cloud

  payload_wo = jsonencode({
    smtp_url = "smtps://app:${ephemeral.stack_config.this.secrets["smtp_password"].value}@mail.example"
  })
  payload_wo_version = var.secrets_version

  inputs_wo         = { license_key = var.license_key }
  inputs_wo_version = var.secrets_version
}
