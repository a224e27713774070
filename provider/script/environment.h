/* What a command inherits, and the provider block that adds to it. */
#ifndef SCRIPT_ENVIRONMENT_H
#define SCRIPT_ENVIRONMENT_H

#include <stack/plugin.h>

/* Checks the provider block. */
void environment_validate(stack_tf_call *call, const stack_tf_value *config);

/* The variables of a command that runs in `directory`; NULL once the call has failed. */
const char *const *environment_build(stack_tf_call *call, const char *directory);

#endif
