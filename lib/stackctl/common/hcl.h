#ifndef STACK_STACKCTL_COMMON_HCL_H
#define STACK_STACKCTL_COMMON_HCL_H

#include "util/base/buffer.h"

typedef enum hcl_dialect {
    HCL_MODULE,    /* .tf and .tfvars files. */
    HCL_CLI_CONFIG /* The older language, where "$$" escapes nothing. */
} hcl_dialect;

/* Appends a quoted string that stands for exactly `text`. */
void hcl_quote(stack__buffer *out, const char *text, size_t length, hcl_dialect dialect);

#endif
