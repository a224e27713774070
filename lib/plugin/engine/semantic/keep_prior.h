/* Replaces values with semantically equal prior ones, so that Terraform and the rest of the engine,
 * which compare bytes, see no change. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_KEEP_PRIOR_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_KEEP_PRIOR_H

#include "plugin/engine/call.h"

/* Takes such values from `prior`, as far as Terraform lets a plan. It takes an attribute's
 * configured value or the prior one, but no collection that mixes the two. */
void stack__plan_keep_prior(stack_tf_call *call);
/* Takes them from `before`, down to single elements. */
void stack__result_keep_prior(stack_tf_call *call, const stack_tf_value *before);

#endif
