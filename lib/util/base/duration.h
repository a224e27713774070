#ifndef STACK_UTIL_BASE_DURATION_H
#define STACK_UTIL_BASE_DURATION_H

#include <stddef.h>
#include <stdint.h>

/* What stack__duration_ms accepts, for messages. It follows "must be". */
#define STACK__DURATION_WORDS \
    "a duration between 1ms and 8760h with the units ms, s, m and h, such as \"90s\" or \"1h30m\""

/* The milliseconds in text such as "90s", "1.5h" or "1h30m", which has a NUL after its `length`
 * bytes. Returns 0 unless that is between 1 ms and 8760 h. */
int64_t stack__duration_ms(const char *text, size_t length);

#endif
