# The provider takes RABBITMQ_URL, RABBITMQ_USERNAME and RABBITMQ_PASSWORD from the environment.
terraform {
  required_version = ">= 1.11"
  required_providers {
    rabbitmq = { source = "example.com/demo/rabbitmq" }
  }
}

variable "shop_password" {
  type      = string
  ephemeral = true
}

resource "rabbitmq_vhost" "shop" {
  name        = "shop/eu"
  description = "Orders and invoices"
}

resource "rabbitmq_user" "shop" {
  name             = "shop"
  password         = var.shop_password
  password_version = 1
  tags             = ["management"]
}

resource "rabbitmq_permissions" "shop" {
  vhost = rabbitmq_vhost.shop.name
  user  = rabbitmq_user.shop.name
  write = "^orders$"
  read  = ".*"
}

resource "rabbitmq_queue" "orders" {
  vhost     = rabbitmq_vhost.shop.name
  name      = "orders"
  arguments = { "x-max-length" = 1000, "x-overflow" = "reject-publish" }
}

resource "rabbitmq_queue" "invoices" {
  vhost = rabbitmq_vhost.shop.name
  name  = "invoices 100%"
}
