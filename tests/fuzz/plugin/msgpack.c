#include "round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stack__scope scope = {0};
    stack_tf_value *value = new_subject(&scope);
    if (stack__value_from_msgpack(value, data, size))
        check_round_trip(&scope, value);
    stack__arena_free(&scope.arena);
    return 0;
}
