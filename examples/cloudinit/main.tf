terraform {
  required_providers {
    cloudinit = {
      source = "hashicorp/cloudinit"
    }
  }
}

variable "greeting" {
  type    = string
  default = "Grüezi"
}

data "cloudinit_config" "web" {
  # EC2's limit on user data. A larger document fails the plan, not the launch.
  max_size = 16384

  part {
    content_type = "text/cloud-config"
    filename     = "packages.yaml"
    content      = yamlencode({ packages = ["nginx"] })
  }

  part {
    content_type = "text/x-shellscript"
    filename     = "welcome.sh"
    # The greeting need not be ASCII, which a data source takes only in base64.
    transfer_encoding = "base64"
    content           = <<-EOT
      #!/bin/sh
      cat > /var/www/html/index.html <<'PAGE'
      ${var.greeting}
      PAGE
    EOT
  }
}

# For the user_data_base64 of an aws_instance.
output "user_data_base64" {
  value = data.cloudinit_config.web.rendered
}
