/* Semantic equality, for an attribute without nested ones. */
#ifndef STACK_PLUGIN_ENGINE_SEMANTIC_EQUAL_H
#define STACK_PLUGIN_ENGINE_SEMANTIC_EQUAL_H

#include "plugin/engine/call.h"
#include "plugin/value/compare.h"

/* Values are compared as those of an attribute, or as parts of them. */
typedef struct stack__semantic_subject {
    stack_tf_call *call;
    const stack__attribute *attribute;
    bool is_part; /* The `same` callback is only for whole values. */
} stack__semantic_subject;

/* NULL counts as null. An unknown value is the same as nothing. */
bool stack__semantic_equal(const stack__semantic_subject *subject, const stack_tf_value *a,
                           const stack_tf_value *b);
/* A stack__index_hasher for a subject. Semantically equal values hash alike. */
uint64_t stack__semantic_hash(const void *subject, const stack_tf_value *value);
/* The first equal value in an index that stack__semantic_hash made, or NULL. */
const stack_tf_value *stack__semantic_find(const stack__semantic_subject *subject,
                                           stack__index index, const stack_tf_value *value);

#endif
