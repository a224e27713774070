# Each VERSION.tfstate beside this file is what that release stored for it. The control plane served
# config.json, and its address has been replaced with http://plane.invalid.
terraform {
  required_providers {
    stack     = { source = "nuonco/stack" }
    script    = { source = "orgads/script" }
    cloudinit = { source = "hashicorp/cloudinit" }
  }
}

variable "network" {
  default = "main"
}

data "stack_config" "this" {
  install_id = "inl1"
}

resource "stack_phone_home" "second" {
  install_id       = data.stack_config.this.install_id
  phone_home_url   = data.stack_config.this.phone_home_url
  stack_version_id = data.stack_config.this.stack_version_id
  phone_home_type  = "gcp"
  inputs           = data.stack_config.this.install_inputs
  payload = jsonencode({
    network_name   = var.network
    zones          = ["a", "b"]
    install_inputs = data.stack_config.this.install_inputs
  })
}

resource "stack_phone_home" "first" {
  install_id      = "inl1"
  phone_home_id   = "FAKE-phone-home-id"
  phone_home_type = "gcp"
  payload         = "{}"
}

resource "script" "this" {
  working_dir  = "."
  create       = ["echo", "{\"id\": \"a\", \"resource\": \"b\"}"]
  read         = ["echo", "{\"id\": \"a\", \"resource\": \"b\"}"]
  update       = ["false"]
  delete       = ["true"]
  target_state = ["printf", "b"]
}

resource "cloudinit_config" "this" {
  part {
    content = "# café"
  }
}
