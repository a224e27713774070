/* Around a handler that fills in `self` from an API. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_RESULT_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_RESULT_H

#include "plugin/engine/call.h"

/* A copy of `self`; NULL if the entity has no local values and no semantic equality. */
const stack_tf_value *stack__result_save_prior(stack_tf_call *call);
/* Gives `self` back the local values and the semantically equal ones that it had. */
void stack__result_restore_prior(stack_tf_call *call, const stack_tf_value *before);

#endif
