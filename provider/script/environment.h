/* What a command inherits, and the provider block that adds to it. */
#ifndef SCRIPT_ENVIRONMENT_H
#define SCRIPT_ENVIRONMENT_H

#include "process.h"

#include <stack/plugin.h>

/* The most bytes that Linux takes in one argument or one NAME=value. */
size_t environment_string_limit(void);

/* Checks the provider block. */
void environment_validate(stack_tf_call *call, const stack_tf_value *config);

/* The variables of a command that runs in `directory`; NULL once the call has failed. */
const char *const *environment_build(stack_tf_call *call, const char *directory);

/* How much more of stderr environment_mask needs than it shows. */
size_t environment_mask_margin(stack_tf_call *call);
/* At most the last `limit` bytes of `output`, as a string without the values of
 * sensitive_environment. Never NULL. */
const char *environment_mask(stack_tf_call *call, const struct process_output *output,
                             size_t limit);

#endif
