/* A module's .terraform.lock.hcl, in the layout that Terraform and OpenTofu write. */
#ifndef STACK_TOOL_RELEASE_LOCK_FILE_H
#define STACK_TOOL_RELEASE_LOCK_FILE_H

#include "tool/common/names.h"

#define STACK__LOCK_FILE ".terraform.lock.hcl"

/* `text` without the provider's entries that lack `hash`; every other byte stays. */
const char *stack__lock_file_without_stale(stack__job *job, const char *text,
                                           const stack__provider_address *address,
                                           const char *hash);

#endif
