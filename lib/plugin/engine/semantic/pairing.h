/* Finding, for each object that a value nests, the one in another value that stands for the same
 * thing. Each function gives a partner or NULL for each object, and NULL when memory runs out. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_PAIRING_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_PAIRING_H

#include "plugin/engine/call.h"

typedef enum stack__pairing {
    /* As Terraform compares: a list by position, and in a set the closest element. */
    STACK__PAIR_BY_PLACE,
    /* The closest element, and in a list else the one at the same position. */
    STACK__PAIR_CLOSEST,
    /* Only the element that is surely the same, by its key or else by what it holds. What belongs
     * to one element, such as an id or a secret, may follow these two pairings and no other. */
    STACK__PAIR_SURELY,
    /* The same for a configuration, in which an unknown value may turn out to be anything. */
    STACK__PAIR_SURELY_IN_PLAN
} stack__pairing;

/* A map's objects are always paired by their keys. */
const stack_tf_value **stack__nested_pair(stack_tf_call *call, const stack__attribute *attribute,
                                          const stack_tf_value *value, const stack_tf_value *other,
                                          stack__pairing pairing);

/* Whether the keys of two elements prove that they are not the same. Without KEY attributes, a
 * computed `id` serves. */
bool stack__nested_keys_differ(stack_tf_call *call, const stack__attribute *attribute,
                               const stack_tf_value *a, const stack_tf_value *b);
/* Whether the element has such a key, wholly known. */
bool stack__nested_has_key(const stack__attribute *attribute, const stack_tf_value *element);

#endif
