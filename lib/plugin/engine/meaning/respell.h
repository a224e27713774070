/* Makes values that mean the same be the same, so that the rest of the engine, and Terraform, can
 * compare bytes. */
#ifndef STACK_PLUGIN_RESPELL_H
#define STACK_PLUGIN_RESPELL_H

#include "plugin/engine/call.h"

/* Gives `self` the spellings in `prior`, as far as Terraform lets a plan. It takes an attribute's
 * configured value or the prior one, but no collection that mixes the two. */
void stack__respell_plan(stack_tf_call *call);
/* Gives `self` the spellings in `before`, down to single elements. */
void stack__respell_result(stack_tf_call *call, const stack_tf_value *before);

#endif
