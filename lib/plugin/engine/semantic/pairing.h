#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_PAIRING_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_PAIRING_H

#include "plugin/engine/call.h"

/* For each object that `value` nests, the one in `other` that stands for the same thing, or NULL.
 * That is the one with its key or position; in a set, one whose configured members are semantically
 * equal, LOCAL ones apart. NULL when memory runs out. */
const stack_tf_value **stack__nested_pair(stack_tf_call *call, const stack__attribute *attribute,
                                          stack_tf_value *value, const stack_tf_value *other);

#endif
