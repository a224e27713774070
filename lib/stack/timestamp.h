#ifndef STACK_TIMESTAMP_H
#define STACK_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

/* Seconds since 1970 of an RFC 3339 time. */
bool stack__timestamp_parse(int64_t *seconds, const char *text);

#endif
