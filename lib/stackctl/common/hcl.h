#ifndef STACK_STACKCTL_COMMON_HCL_H
#define STACK_STACKCTL_COMMON_HCL_H

#include "util/base/buffer.h"

typedef enum stack__hcl_dialect {
    STACK__HCL_MODULE,    /* .tf and .tfvars files. */
    STACK__HCL_CLI_CONFIG /* The older language, where "$$" escapes nothing. */
} stack__hcl_dialect;

/* Appends a quoted string that stands for exactly `text`. */
void stack__hcl_quote(stack__buffer *out, const char *text, size_t length,
                      stack__hcl_dialect dialect);

#endif
