/* Addresses, versions and platforms. What passes here is safe in a path, a URL and HCL. */
#ifndef STACK_STACKCTL_COMMON_NAMES_H
#define STACK_STACKCTL_COMMON_NAMES_H

#include "stackctl/common/strings.h"

#define PROVIDER_PREFIX "terraform-provider-"
#define TERRAFORM_HOST "registry.terraform.io"
#define OPENTOFU_HOST "registry.opentofu.org"

/* In lower case, as Terraform compares them. */
typedef struct provider_address {
    const char *source; /* As a module writes it. */
    const char *owner;  /* The namespace. */
    const char *type;
    /* The host that it names; with none, the default hosts of Terraform and OpenTofu. */
    string_list hosts;
} provider_address;

/* "[HOST/]NAMESPACE/TYPE". */
bool provider_address_parse(job_context *job, provider_address *address, const char *text);

/* "NAMESPACE/NAME/SYSTEM", in lower case. */
const char *module_address_parse(job_context *job, const char *text);

/* A semantic version without a leading "v". Build metadata is refused: Terraform ignores it
 * when it compares, so two such versions would be one. */
const char *version_parse(job_context *job, const char *text);
bool is_semantic_version(const char *text);

/* A namespace or a provider's type. */
bool is_provider_name(const char *text);

/* A name or an IP address in lower case, with an optional port. */
bool is_host(const char *text);

/* "linux_amd64" and the like. */
bool is_platform(const char *text);

/* "6.0" and the like. */
bool is_protocol(const char *text);

/* The name of a resource, a data source or a function. */
bool is_identifier(const char *text);

#endif
