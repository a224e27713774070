/* Addresses, versions and platforms. What passes here is safe in a path, a URL and HCL. */
#ifndef STACK_STACKCTL_COMMON_NAMES_H
#define STACK_STACKCTL_COMMON_NAMES_H

#include "stackctl/common/strings.h"

#define STACK__PROVIDER_PREFIX "terraform-provider-"
#define STACK__TERRAFORM_HOST "registry.terraform.io"
#define STACK__OPENTOFU_HOST "registry.opentofu.org"

/* In lower case, as Terraform compares them. */
typedef struct stack__provider_address {
    const char *source; /* As a module writes it. */
    const char *owner;  /* The namespace. */
    const char *type;
    /* The host that it names; with none, the default hosts of Terraform and OpenTofu. */
    stack__strings hosts;
} stack__provider_address;

/* "[HOST/]NAMESPACE/TYPE". */
bool stack__provider_address_parse(stack__job *job, stack__provider_address *address,
                                   const char *text);

/* "NAMESPACE/NAME/SYSTEM", in lower case. */
const char *stack__module_address_parse(stack__job *job, const char *text);

/* A semantic version without a leading "v". Build metadata is refused: Terraform ignores it
 * when it compares, so two such versions would be one. */
const char *stack__version_parse(stack__job *job, const char *text);
bool stack__is_version(const char *text);

/* A namespace or a provider's type. */
bool stack__is_provider_name(const char *text);

/* A name or an IP address in lower case, with an optional port. */
bool stack__is_host(const char *text);

/* "linux_amd64" and the like. */
bool stack__is_platform(const char *text);

/* "6.0" and the like. */
bool stack__is_protocol(const char *text);

/* The name of a resource, a data source or a function. */
bool stack__is_identifier(const char *text);

#endif
