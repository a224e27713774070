# An install stack for AWS, for either generation of the control plane. terraform_data stands in
# for the aws_* resources, so it runs without a cloud account. NUON_API_URL names the server.

data "stack_config" "this" {
  install_id    = var.install_id
  phone_home_id = var.phone_home_id
}

locals {
  config = data.stack_config.this
  aws    = local.config.aws
}

resource "terraform_data" "vpc" {
  input = { name = var.network_name, region = local.aws.region }
}

resource "terraform_data" "provision_role" {
  input = {
    arn              = "arn:aws:iam::111122223333:role/${local.config.install_id}-provision"
    trusted          = local.aws.nuon_support_iam_role_arns
    inline_policy    = local.aws.provision_inline_policy_document
    managed_policies = local.aws.provision_managed_policy_arns
  }
}

resource "terraform_data" "custom_role" {
  for_each = { for name, role in local.aws.custom_roles : name => role if role.enabled }
  input = {
    arn              = "arn:aws:iam::111122223333:role/${each.key}"
    inline_policy    = each.value.inline_policy_document
    managed_policies = each.value.managed_policy_arns
  }
}

resource "stack_phone_home" "this" {
  install_id       = local.config.install_id
  phone_home_id    = var.phone_home_id
  phone_home_url   = var.install_id == null ? null : local.config.phone_home_url
  stack_version_id = local.config.stack_version_id
  phone_home_type  = "aws"

  payload = jsonencode({
    network_name           = terraform_data.vpc.output.name
    region                 = terraform_data.vpc.output.region
    provision_iam_role_arn = terraform_data.provision_role.output.arn
    custom_role_arns       = { for name, role in terraform_data.custom_role : name => role.output.arn }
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
