terraform {
  required_providers {
    script = {
      source = "orgads/script"
    }
  }
}

variable "text" {
  type    = string
  default = "Hello"
}

provider "script" {
  environment = {
    NOTES_DIR = abspath("${path.root}/notes")
  }
}

# A file that holds var.text. Edit or remove it, and the next apply puts it back.
resource "script" "note" {
  working_dir = path.module
  timeout     = "30s"

  create       = ["python3", "note.py", "create", "greeting.txt", var.text]
  read         = ["python3", "note.py", "read", "##ID##"]
  update       = ["python3", "note.py", "update", "##ID##", "##CS##"]
  delete       = ["python3", "note.py", "delete", "##ID##"]
  target_state = ["printf", "%s", var.text]
}

output "text" {
  value = script.note.resource
}
