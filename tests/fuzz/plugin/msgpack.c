#include "round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stack__scope scope = {0};
    stack_tf_value *value = new_subject(&scope);
    /* Of the exact size, so that the sanitizer sees a step past either end. */
    uint8_t *bytes = malloc(size);
    if (bytes && stack__value_from_msgpack(value, memcpy(bytes, data, size), size))
        check_round_trip(&scope, value);
    free(bytes);
    stack__arena_free(&scope.arena);
    return 0;
}
