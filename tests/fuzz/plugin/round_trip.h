/* What the value fuzzers share: a type with every kind in it, and the property to keep. */
#ifndef TESTS_FUZZ_ROUND_TRIP_H
#define TESTS_FUZZ_ROUND_TRIP_H

#include "plugin/value/codec.h"
#include "plugin/value/compare.h"

#include <stdlib.h>
#include <string.h>

static inline stack_tf_value *new_subject(stack__scope *scope)
{
    return stack__value_new(scope, stack__type_parse(&scope->arena,
                                                     "object({d = any, m = map(set(number)), "
                                                     "t = tuple([bool, list(string)])})"));
}

/* Whatever was accepted is written, read back and written again to the same bytes. */
static inline void check_round_trip(stack__scope *scope, const stack_tf_value *value)
{
    size_t length, again_length;
    const uint8_t *bytes = stack__value_to_msgpack(value, &length);
    stack_tf_value *copy = new_subject(scope);
    if (!stack__value_from_msgpack(copy, stack__value_to_msgpack(value, &length), length))
        abort();
    const uint8_t *again = stack__value_to_msgpack(stack__value_clone(scope, copy), &again_length);
    if (again_length != length || memcmp(again, bytes, length) != 0)
        abort();
    if (stack__value_equal(&scope->arena, value, copy) != !stack__value_first_unknown(value))
        abort();
}

#endif
