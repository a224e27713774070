/* Paths to values, as in gcp.region, custom_stacks[0].name and install_inputs["a.b"]. */
#ifndef STACK_UTIL_BASE_PATH_H
#define STACK_UTIL_BASE_PATH_H

#include "util/base/buffer.h"

/* Which keys stand after a dot. The rest are quoted in brackets. */
typedef enum stack__path_style {
    STACK__PATH_NO_KEYS, /* As Terraform names the element of a map. */
    STACK__PATH_NAMES,   /* Those that Terraform would take there. */
    STACK__PATH_WORDS    /* Also those that start with a digit or a dash. */
} stack__path_style;

/* A NUL follows `key`, which may hold more. */
void stack__path_key(stack__buffer *path, const char *key, size_t length, stack__path_style style);
void stack__path_index(stack__buffer *path, size_t index);

#endif
