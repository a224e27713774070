terraform {
  required_providers {
    sqlite = { source = "example.com/demo/sqlite" }
  }
}

provider "sqlite" {
  path = "app.db"
}

resource "sqlite_table" "settings" {
  name        = "settings"
  primary_key = ["key"]

  column {
    name     = "key"
    type     = "TEXT"
    not_null = true
  }
  column {
    name = "body"
    type = "TEXT"
  }

  timeouts {
    create = "10s"
  }
}

resource "sqlite_document" "theme" {
  table = sqlite_table.settings.name
  key   = "theme"
  body  = <<-JSON
    { "colour": "green", "size": 12 }
  JSON
}

data "sqlite_query" "sizes" {
  sql        = "SELECT key, body ->> 'size' AS size FROM settings WHERE body ->> 'colour' = ?"
  parameters = ["green"]
  depends_on = [sqlite_document.theme]
}

output "sizes" {
  value = data.sqlite_query.sizes.rows
}
