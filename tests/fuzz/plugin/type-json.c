#include "plugin/value/type.h"

#include <stdlib.h>
#include <string.h>

static const stack__type *read_type(stack__arena *arena, const char *text, size_t length)
{
    stack__json json;
    return stack__json_parse(&json, text, length, NULL)
               ? stack__type_from_json(arena, json, STACK__TYPE_MAX_DEPTH)
               : NULL;
}

/* A type in either notation is written as JSON that reads back as the same type. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stack__arena arena = {0};
    const stack__type *type = read_type(&arena, (const char *)data, size);
    if (!type)
        type = stack__type_parse(&arena, stack__arena_copy(&arena, (const char *)data, size));
    if (type) {
        stack__buffer first = {0}, second = {0};
        stack__type_write_json(&first, type);
        type = read_type(&arena, first.data, first.length);
        if (!type || !stack__type_write_json(&second, type) || strcmp(first.data, second.data) != 0)
            abort();
        stack__buffer_free(&first);
        stack__buffer_free(&second);
    }
    stack__arena_free(&arena);
    return 0;
}
