variable "install_id" {
  description = "Generation 2: the install to set up. Needs a token, such as NUON_API_TOKEN."
  type        = string
  default     = null
}

variable "phone_home_id" {
  description = "Generation 1: the stack version to set up, in place of install_id."
  type        = string
  default     = null
  sensitive   = true
}

variable "network_name" {
  description = "The name of the install's network. A change sends an Update report."
  type        = string
  default     = "main"
}
