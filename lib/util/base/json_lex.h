/* What checking a document and stepping through it share. */
#ifndef STACK_UTIL_BASE_JSON_LEX_H
#define STACK_UTIL_BASE_JSON_LEX_H

#include "util/base/json.h"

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

/* The first quote, backslash or control character from `at` on, or `end`. */
static inline const char *stack__json_skip_plain(const char *at, const char *end)
{
    const uint64_t ones = 0x0101010101010101U;
    for (; end - at >= 8; at += 8) {
        /* Little-endian on any machine; compilers make it one load. */
        const unsigned char *b = (const unsigned char *)at;
        uint64_t word = (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 |
                        (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 |
                        (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
        /* A subtraction sets the top bit of the first byte that is below what it subtracts. */
        uint64_t stops =
            ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | (word - ones * ' ');
        if ((stops &= ~word & ones * 0x80))
            return at + __builtin_ctzll(stops) / 8;
    }
    while (at < end && (unsigned char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* Past the closing quote of the checked string that opens at `at`. */
static inline const char *stack__json_skip_string(const char *at, const char *end)
{
    for (at = stack__json_skip_plain(at + 1, end); *at != '"';)
        at = stack__json_skip_plain(at + 2, end);
    return at + 1;
}

#endif
