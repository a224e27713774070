/* Releasing memory that may have held a secret. */
#ifndef STACK_UTIL_BASE_WIPE_H
#define STACK_UTIL_BASE_WIPE_H

#include <stddef.h>

/* Zeroes memory in a way that the compiler cannot drop. */
void stack__wipe(void *memory, size_t size);

/* Wipe, then free. Both accept NULL. */
void stack__wipe_free(void *memory, size_t size);
void stack__wipe_free_string(char *text);

#endif
