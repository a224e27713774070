/* Actions. Each operation works from `config`, as those of engine.h do. */
#ifndef STACK_PLUGIN_ENGINE_ACTION_H
#define STACK_PLUGIN_ENGINE_ACTION_H

#include "plugin/engine/call.h"

void stack__action_validate(stack_tf_call *call);
void stack__action_plan(stack_tf_call *call);
/* Progress goes to the call's `show_progress`. */
void stack__action_invoke(stack_tf_call *call);

#endif
