/* LOCAL attributes, whose values only Terraform knows. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_LOCAL_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_LOCAL_H

#include "plugin/engine/call.h"

typedef enum stack__local_choice {
    /* These go only to the object that they surely belong to. */
    STACK__LOCALS_THAT_ARE_NULL,             /* Write-only values too. */
    STACK__LOCALS_THAT_ARE_NULL_OR_DEFAULTS, /* Their defaults, where the source has none. */
    STACK__LOCALS_SHOWN_ONCE,                /* Computed ones that are null, and follow nothing. */
    /* These serve to compare a plan with the state, so a list goes by position. */
    STACK__LOCALS_WITHOUT_REPLACE,
    STACK__LOCALS_BUT_OPEN_ONES, /* Not those that the source leaves to the provider. */
    STACK__ALL_LOCALS
} stack__local_choice;

/* Both are objects of the entity. Objects inside them are paired as in pairing.h. */
void stack__locals_copy(stack_tf_call *call, stack_tf_value *target, const stack_tf_value *source,
                        stack__local_choice choice);

/* The same for two values of an attribute that nests others, or for two of its objects. */
void stack__locals_copy_under(stack_tf_call *call, const stack__attribute *attribute,
                              stack_tf_value *target, const stack_tf_value *source,
                              stack__local_choice choice);
/* Sets null the computed local values in a nested object that the API has made anew. */
void stack__locals_forget_computed(const stack__attribute *attribute, stack_tf_value *object);

/* A list or set in `self` with an element that may have had a computed local value in `prior`, but
 * cannot be told from a new one; or NULL. */
const stack_tf_value *stack__locals_find_stranded(stack_tf_call *call);

/* The `timeouts` block in an object of the entity; NULL if there is no block or no object. */
stack_tf_value *stack__timeouts_in(const stack_tf_call *call, const stack_tf_value *object);
void stack__timeouts_copy(stack_tf_call *call, stack_tf_value *target,
                          const stack_tf_value *source);

#endif
