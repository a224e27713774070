# An install stack for Azure, which only generation 2 supports. terraform_data stands in for the
# azurerm_* resources, so it runs without a cloud account. NUON_API_URL names the server.

data "stack_config" "this" {
  install_id      = var.install_id
  include_secrets = false
}

locals {
  config = data.stack_config.this
  azure  = local.config.azure

  group_name = "${local.config.install_id}-rg"
  group_id   = "/subscriptions/${local.azure.subscription_id}/resourceGroups/${local.group_name}"
  network_id = "${local.group_id}/providers/Microsoft.Network/virtualNetworks/${var.network_name}"

  break_glass_roles = [for name, role in local.azure.break_glass_roles : name if role.enabled]
  custom_roles      = [for name, role in local.azure.custom_roles : name if role.enabled]
}

resource "terraform_data" "resource_group" {
  input = { id = local.group_id, name = local.group_name, location = local.azure.location }
}

resource "terraform_data" "network" {
  input = {
    id              = local.network_id
    name            = var.network_name
    public_subnets  = { for name in ["public-a", "public-b"] : name => "${local.network_id}/subnets/${name}" }
    private_subnets = { for name in ["private-a", "private-b"] : name => "${local.network_id}/subnets/${name}" }
  }
}

resource "terraform_data" "key_vault" {
  input = { id = "${local.group_id}/providers/Microsoft.KeyVault/vaults/secrets", name = "secrets" }
}

resource "terraform_data" "identity" {
  for_each = toset(concat(["provision", "maintenance", "deprovision"], local.break_glass_roles, local.custom_roles))
  input    = each.key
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
    subscription_id                 = local.azure.subscription_id
    subscription_tenant_id          = local.azure.subscription_tenant_id
    resource_group_id               = terraform_data.resource_group.output.id
    resource_group_name             = terraform_data.resource_group.output.name
    resource_group_location         = terraform_data.resource_group.output.location
    deployment_location             = local.azure.location
    network_id                      = terraform_data.network.output.id
    network_name                    = terraform_data.network.output.name
    public_subnet_ids               = values(terraform_data.network.output.public_subnets)
    public_subnet_names             = keys(terraform_data.network.output.public_subnets)
    private_subnet_ids              = values(terraform_data.network.output.private_subnets)
    private_subnet_names            = keys(terraform_data.network.output.private_subnets)
    key_vault_id                    = terraform_data.key_vault.output.id
    key_vault_name                  = terraform_data.key_vault.output.name
    runner_identity_principal_id    = terraform_data.runner.id
    provision_identity_client_id    = terraform_data.identity["provision"].id
    maintenance_identity_client_id  = terraform_data.identity["maintenance"].id
    deprovision_identity_client_id  = terraform_data.identity["deprovision"].id
    break_glass_identity_client_ids = { for name in local.break_glass_roles : name => terraform_data.identity[name].id }
    custom_identity_client_ids      = { for name in local.custom_roles : name => terraform_data.identity[name].id }

    # Only those that this module sets. The others keep their values.
    install_inputs = var.inputs

    # An output of the module's own.
    custom_stacks = keys(terraform_data.custom_stack)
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
