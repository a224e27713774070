terraform {
  required_version = ">= 1.11"

  required_providers {
    stack = {
      source  = "nuonco/stack"
      version = ">= 0.10.0"
    }
  }

  provider_meta "stack" {
    module_name    = "example-ephemeral"
    module_version = "1.0.0"
  }
}
