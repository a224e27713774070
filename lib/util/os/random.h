#ifndef STACK_UTIL_OS_RANDOM_H
#define STACK_UTIL_OS_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Up to 256 bytes that are fit for a key. */
bool stack__random_bytes(void *bytes, size_t count);

/* Between half and all of `wait`, so that those who began to wait together spread out. */
int64_t stack__random_jitter(int64_t wait);

#endif
