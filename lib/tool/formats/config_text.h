/* A config as text for other programs to read. */
#ifndef STACK_TOOL_FORMATS_CONFIG_TEXT_H
#define STACK_TOOL_FORMATS_CONFIG_TEXT_H

#include "base/buffer.h"

#include <stack/stack.h>

/* One variable for each top-level field. Withheld text is null. */
void write_tfvars(stack__buffer *out, const stack_config *config, bool show_sensitive);

/* A `path = value` line for each pair. */
void write_pairs(stack__buffer *out, const stack_config *config, bool show_sensitive);

/* An `export NAME='value'` line for each scalar that is not withheld. False, with the reason in
 * `problem`, for a config that variables cannot carry. */
bool write_env(stack__buffer *out, const stack_config *config, bool show_sensitive,
               const char *prefix, stack__buffer *problem);

/* How many values are withheld unless they are asked for. */
size_t count_sensitive(const stack_config *config);

#endif
