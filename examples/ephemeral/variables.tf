variable "install_id" {
  description = "The install to set up. Needs a token, such as NUON_API_TOKEN."
  type        = string
}

variable "license_key" {
  description = "A new value for the install's license_key input."
  type        = string
  sensitive   = true
  ephemeral   = true
}

variable "secrets_version" {
  description = "Raise it to report the secrets again."
  type        = number
  default     = 1
}
