/* Actions. Each operation works from `config`, as those of engine.h do. */
#ifndef STACK_PLUGIN_ENGINE_ACTION_H
#define STACK_PLUGIN_ENGINE_ACTION_H

#include "plugin/engine/call.h"

void stack__validate_action(stack_tf_call *call);
void stack__plan_action(stack_tf_call *call);
/* Progress goes to the call's `show_progress`. */
void stack__invoke_action(stack_tf_call *call);

#endif
