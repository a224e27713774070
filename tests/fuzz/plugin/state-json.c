#include "round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stack__scope scope = {0};
    stack__json json;
    if (!stack__json_parse(&json, (const char *)data, size, NULL))
        return 0;
    for (int dialect = STACK__JSON_PLAIN; dialect <= STACK__JSON_STORED; dialect++) {
        stack_tf_value *value = new_subject(&scope);
        if (!stack__value_from_json(value, json, dialect))
            continue;
        check_round_trip(&scope, value);
        stack__buffer text = {0};
        stack__json written;
        if (!stack__value_to_json(&text, value) ||
            !stack__json_parse(&written, text.data, text.length, NULL))
            abort();
        stack__buffer_free(&text);
    }
    stack__arena_free(&scope.arena);
    return 0;
}
