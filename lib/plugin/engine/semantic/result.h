/* Around a handler that fills in `self` from an API. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_RESULT_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_RESULT_H

#include "plugin/engine/call.h"

/* Notes what `self` holds before the handler runs. */
void stack__result_begin(stack_tf_call *call, stack__fill_purpose purpose);
/* Gives `self` back the local values and the semantically equal ones that it had. */
void stack__result_end(stack_tf_call *call);

#endif
