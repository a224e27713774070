/* What a command inherits, and the provider block that adds to it. */
#ifndef SCRIPT_ENVIRONMENT_H
#define SCRIPT_ENVIRONMENT_H

#include "base/buffer.h"

#include <stack/plugin.h>

/* Checks the provider block. */
void environment_validate(stack_tf_call *call, const stack_tf_value *config);

/* The variables of a command that runs in `directory`; NULL once the call has failed. */
const char *const *environment_build(stack_tf_call *call, const char *directory);

/* How much more of stderr environment_mask needs than it shows. */
size_t environment_mask_margin(stack_tf_call *call);
/* At most the last `limit` bytes of `output`, as a string without the values of
 * sensitive_environment. Never NULL. */
const char *environment_mask(stack_tf_call *call, const stack__buffer *output, size_t limit);

#endif
