#ifndef STACK_PLUGIN_ENGINE_VALIDATION_VALIDATE_H
#define STACK_PLUGIN_ENGINE_VALIDATION_VALIDATE_H

#include "plugin/engine/call.h"

/* Makes `self` the provider block with its environment variables and defaults. What
 * stack__engine_validate put off for want of a variable is checked now. False if the call has
 * failed. */
bool stack__settings_start(stack_tf_call *call);

#endif
