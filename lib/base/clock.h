/* Deadlines, and waits that a cancellation descriptor ends. */
#ifndef STACK_BASE_CLOCK_H
#define STACK_BASE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* Milliseconds on a clock that never goes back. */
int64_t stack__now_ms(void);

/* Waits up to `milliseconds` (0 only looks) and says whether `fd` is readable or hung up.
 * With a negative `fd` it sleeps. */
bool stack__wait_readable(int fd, int64_t milliseconds);

#endif
