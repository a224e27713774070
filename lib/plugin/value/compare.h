/* Equality, and finding a set's elements without comparing every pair. NULL counts as null. */
#ifndef STACK_PLUGIN_VALUE_COMPARE_H
#define STACK_PLUGIN_VALUE_COMPARE_H

#include "plugin/value/value.h"

bool stack__value_equal(stack__arena *arena, const stack_tf_value *a, const stack_tf_value *b);

bool stack__set_repeats_an_element(stack__arena *arena, const stack_tf_value *set);

/* The same for values that are equal and repeat no element of a set; 0 for null. */
uint64_t stack__value_hash(const stack_tf_value *value);
uint64_t stack__hash_text(const char *text, size_t length);
uint64_t stack__hash_mix(uint64_t hash, uint64_t more);

typedef struct stack__index_entry {
    uint64_t hash;
    const stack_tf_value *value;
    bool taken;
} stack__index_entry;

/* A container's children by hash. */
typedef struct stack__index {
    stack__index_entry *entries, *end;
} stack__index;

typedef uint64_t stack__index_hasher(const void *context, const stack_tf_value *value);

/* The index is empty if memory runs out. */
stack__index stack__index_build(stack__arena *arena, const stack_tf_value *container,
                                stack__index_hasher *hash, const void *context);
stack__index stack__index_of(stack__arena *arena, stack_tf_value *const *values, size_t count,
                             stack__index_hasher *hash, const void *context);
/* stack__value_hash as a stack__index_hasher, and whether an index made with it has an equal value.
 */
uint64_t stack__hash_bytes(const void *context, const stack_tf_value *value);
bool stack__index_holds(stack__arena *arena, stack__index index, const stack_tf_value *value);
/* The first entry whose hash is not below `hash`, or the end. */
stack__index_entry *stack__index_seek(stack__index index, uint64_t hash);

#endif
