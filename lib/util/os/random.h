#ifndef STACK_UTIL_OS_RANDOM_H
#define STACK_UTIL_OS_RANDOM_H

#include <stdbool.h>
#include <stddef.h>

/* Up to 256 bytes that are fit for a key. */
bool stack__random_bytes(void *bytes, size_t count);

#endif
