#ifndef TESTS_BASE_HELPERS_H
#define TESTS_BASE_HELPERS_H

#include "unit.h"
#include "util/base/json.h"

#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
/* A literal and its length, which counts any NUL inside it. */
#define BYTES(literal) literal, sizeof(literal) - 1
#define REPLACED "\xEF\xBF\xBD"

static inline stack__json parsed(const char *text)
{
    stack__json root;
    ck_assert_msg(stack__json_parse(&root, text, strlen(text), NULL), "refused: %s", text);
    return root;
}

static inline void assert_holds(const stack__buffer *buffer, const char *bytes, size_t length)
{
    ck_assert(!buffer->failed);
    ck_assert_uint_eq(buffer->length, length);
    ck_assert_mem_eq(stack__buffer_text(buffer), bytes, length);
    ck_assert_int_eq(stack__buffer_text(buffer)[length], '\0');
}

#endif
