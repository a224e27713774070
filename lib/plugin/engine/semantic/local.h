/* LOCAL attributes, whose values only Terraform knows. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_LOCAL_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_LOCAL_H

#include "plugin/engine/call.h"

typedef enum stack__local_choice {
    STACK__LOCALS_THAT_ARE_NULL,
    STACK__LOCALS_THAT_ARE_NULL_OR_DEFAULTS, /* Their defaults, where the source has none. */
    STACK__LOCALS_WITHOUT_REPLACE,
    STACK__LOCALS_BUT_OPEN_ONES, /* Not those that the source leaves to the provider. */
    STACK__ALL_LOCALS
} stack__local_choice;

/* Both are objects of the entity. Objects inside them are paired as in pairing.h. */
void stack__locals_copy(stack_tf_call *call, stack_tf_value *target, const stack_tf_value *source,
                        stack__local_choice choice);

/* From now on, stack_tf_set_json and stack_tf_set_value keep the local values in `self`. */
void stack__locals_watch(stack_tf_call *call);

/* Whether a change to a LOCAL attribute can replace the resource. */
bool stack__locals_can_replace(const stack__entity *resource);

/* The `timeouts` block in an object of the entity; NULL if there is no block or no object. */
stack_tf_value *stack__timeouts_in(const stack_tf_call *call, const stack_tf_value *object);
void stack__timeouts_copy(stack_tf_call *call, stack_tf_value *target,
                          const stack_tf_value *source);

#endif
