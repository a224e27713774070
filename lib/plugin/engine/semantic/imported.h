/* What an import cannot learn from JSON: whether an empty value was null, and which type a value of
 * type "any" had. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_IMPORTED_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_IMPORTED_H

#include "plugin/engine/call.h"

/* Plans the prior value of each "any" that is the configured one as JSON. */
void stack__imported_keep_types(stack_tf_call *call);
/* Copies the settings that differ only in the form of empty values. Both are objects of the entity.
 */
void stack__imported_copy_empties(stack_tf_call *call, stack_tf_value *target,
                                  const stack_tf_value *source);
/* Whether something that an import cannot learn, LOCAL values included, can replace the resource.
 */
bool stack__imported_can_be_replaced(const stack__entity *resource);

#endif
