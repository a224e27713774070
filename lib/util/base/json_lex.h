/* What checking a document and stepping through it share. */
#ifndef STACK_UTIL_BASE_JSON_LEX_H
#define STACK_UTIL_BASE_JSON_LEX_H

#include "util/base/json.h"
#include "util/base/json_vector.h"

#include <string.h>

static inline stack__json_kind stack__json_kind_at(int c)
{
    switch (c) {
    case '{':
        return STACK__JSON_OBJECT;
    case '[':
        return STACK__JSON_ARRAY;
    case '"':
        return STACK__JSON_STRING;
    case 't':
        return STACK__JSON_TRUE;
    case 'f':
        return STACK__JSON_FALSE;
    case 'n':
        return STACK__JSON_NULL;
    default:
        return c == '-' || (c >= '0' && c <= '9') ? STACK__JSON_NUMBER : STACK__JSON_ABSENT;
    }
}

/* The next quote, backslash or control character from `at` on, or `end`. It passes most escaped
 * quotes, of which a policy document is full, and clears `verbatim` for those and for non-ASCII. */
static STACK__ALWAYS_INLINE const char *stack__json_next_stop(const char *at, const char *end,
                                                              bool *verbatim)
{
    for (;; at += STACK__JSON_BLOCK) {
        stack__json_marks marks = end - at >= STACK__JSON_BLOCK
                                      ? stack__json_mark_block(at)
                                      : stack__json_mark_bytes(at, (size_t)(end - at));
        unsigned escaping = marks.backslashes & marks.quotes >> 1;
        unsigned stops =
            ((marks.quotes | marks.backslashes) & ~(escaping | escaping << 1)) | marks.controls;
        unsigned passed = (stops - 1) & ~stops;
        *verbatim &= !((escaping | marks.non_ascii) & passed);
        if (stops)
            return at + __builtin_ctz(stops);
    }
}

/* The length, with its quotes, of the checked string that opens at `at`. */
static STACK__ALWAYS_INLINE size_t stack__json_string_length(const char *at, const char *end,
                                                             bool *verbatim)
{
    const char *stop = at + 1;
    *verbatim = true;
    while (*(stop = stack__json_next_stop(stop, end, verbatim)) == '\\') {
        *verbatim = false;
        stop += 2;
    }
    return (size_t)(stop + 1 - at);
}

/* Past its closing quote. */
static inline const char *stack__json_skip_string(const char *at, const char *end)
{
    bool verbatim;
    return at + stack__json_string_length(at, end, &verbatim);
}

#endif
