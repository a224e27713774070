variable "install_id" {
  description = "The install to set up. Needs a token, such as NUON_API_TOKEN."
  type        = string
}

variable "network_name" {
  description = "The name of the install's virtual network. A change sends an Update report."
  type        = string
  default     = "main"
}

variable "inputs" {
  description = "New values for the install's inputs."
  type        = map(string)
  default     = {}
  sensitive   = true
}
