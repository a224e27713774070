# An install stack for Azure, which only generation 2 supports. terraform_data stands in for the
# azurerm_* resources, so it runs without a cloud account. NUON_API_URL names the server.

data "stack_config" "this" {
  install_id      = var.install_id
  include_secrets = false
}

locals {
  config = data.stack_config.this
  azure  = local.config.azure
}

resource "terraform_data" "network" {
  input = { name = var.network_name, location = local.azure.location }
}

resource "terraform_data" "runner" {
  input = {
    size    = local.azure.runner_vm_size
    image   = "${local.azure.container_image_url}:${local.azure.container_image_tag}"
    network = terraform_data.network.output.name
  }
}

resource "terraform_data" "custom_stack" {
  for_each = { for stack in local.config.custom_stacks : stack.name => stack }
  input    = each.value.parameters
}

resource "stack_phone_home" "this" {
  install_id       = local.config.install_id
  phone_home_url   = local.config.phone_home_url
  stack_version_id = local.config.stack_version_id
  phone_home_type  = "azure"
  inputs           = var.inputs

  payload = jsonencode({
    network_name    = terraform_data.runner.output.network
    location        = terraform_data.network.output.location
    subscription_id = local.azure.subscription_id
    custom_stacks   = join(",", keys(terraform_data.custom_stack))
  })
}

output "config" {
  description = "Part of what the control plane gave."
  value = {
    install_id = local.config.install_id
    cloud      = local.config.cloud
    location   = local.azure.location
  }
}
