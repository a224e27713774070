# An install stack for AWS, for either generation of the control plane. terraform_data stands in
# for the aws_* resources, so it runs without a cloud account. NUON_API_URL names the server.

data "stack_config" "this" {
  install_id    = var.install_id
  phone_home_id = var.phone_home_id
}

locals {
  config = data.stack_config.this
  aws    = local.config.aws

  # A real module asks its provider for these, so that a wrong account or region is noticed.
  account_id = "111122223333"
  region     = local.aws.region

  role_prefix = "arn:aws:iam::${local.account_id}:role"
  operations = {
    provision   = [local.aws.provision_inline_policy_document, local.aws.provision_managed_policy_arns]
    maintenance = [local.aws.maintenance_inline_policy_document, local.aws.maintenance_managed_policy_arns]
    deprovision = [local.aws.deprovision_inline_policy_document, local.aws.deprovision_managed_policy_arns]
  }
}

resource "terraform_data" "vpc" {
  input = {
    id              = "vpc-${var.network_name}"
    public_subnets  = ["subnet-public-a", "subnet-public-b"]
    private_subnets = ["subnet-private-a", "subnet-private-b"]
  }
}

resource "terraform_data" "runner" {
  input = {
    role_arn = "${local.role_prefix}/${local.config.install_id}-runner"
    subnet   = terraform_data.vpc.output.private_subnets[0]
  }
}

resource "terraform_data" "operation_role" {
  for_each = local.operations
  input = {
    arn      = "${local.role_prefix}/${local.config.install_id}-${each.key}"
    trusted  = local.aws.nuon_support_iam_role_arns
    policies = each.value
  }
}

resource "terraform_data" "break_glass_role" {
  for_each = { for name, role in local.aws.break_glass_roles : name => role if role.enabled }
  input = {
    arn      = "${local.role_prefix}/${each.key}"
    policies = [each.value.inline_policy_document, each.value.managed_policy_arns]
  }
}

resource "terraform_data" "custom_role" {
  for_each = { for name, role in local.aws.custom_roles : name => role if role.enabled }
  input = {
    arn      = "${local.role_prefix}/${each.key}"
    policies = [each.value.inline_policy_document, each.value.managed_policy_arns]
  }
}

resource "stack_phone_home" "this" {
  install_id       = local.config.install_id
  phone_home_id    = var.phone_home_id
  phone_home_url   = var.install_id == null ? null : local.config.phone_home_url
  stack_version_id = local.config.stack_version_id
  phone_home_type  = "aws"

  payload = jsonencode({
    account_id               = local.account_id
    region                   = local.region
    vpc_id                   = terraform_data.vpc.output.id
    public_subnets           = terraform_data.vpc.output.public_subnets
    private_subnets          = terraform_data.vpc.output.private_subnets
    runner_subnet            = terraform_data.runner.output.subnet
    runner_iam_role_arn      = terraform_data.runner.output.role_arn
    runner_enabled           = true
    provision_iam_role_arn   = terraform_data.operation_role["provision"].output.arn
    maintenance_iam_role_arn = terraform_data.operation_role["maintenance"].output.arn
    deprovision_iam_role_arn = terraform_data.operation_role["deprovision"].output.arn
    break_glass_role_arns    = { for name, role in terraform_data.break_glass_role : name => role.output.arn }
    custom_role_arns         = { for name, role in terraform_data.custom_role : name => role.output.arn }
    install_inputs           = local.config.install_inputs

    # An output of the module's own.
    network_name = var.network_name
  })
}

output "config" {
  description = "Part of what the control plane gave."
  value = {
    install_id   = local.config.install_id
    cloud        = local.config.cloud
    region       = local.aws.region
    cluster_name = local.aws.cluster_name
  }
}
