/* Semantic equality, for an attribute without nested ones. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_EQUAL_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_EQUAL_H

#include "plugin/engine/call.h"
#include "plugin/value/compare.h"

/* Values are compared as those of an attribute, or as parts of them. */
typedef struct stack__subject {
    stack_tf_call *call;
    const stack__attribute *attribute;
    bool is_part; /* The `same` callback is only for whole values. */
} stack__subject;

/* NULL counts as null. An unknown value is the same as nothing. */
bool stack__means_same(const stack__subject *subject, const stack_tf_value *a,
                       const stack_tf_value *b);
/* A stack__hasher for a subject. Semantically equal values hash alike. */
uint64_t stack__hash_meaning(const void *subject, const stack_tf_value *value);
/* The first value that is semantically equal in an index that stack__hash_meaning made, or NULL. */
const stack_tf_value *stack__find_same(const stack__subject *subject, stack__index index,
                                       const stack_tf_value *value);

#endif
