/* Memory that is wiped and released all at once. A zeroed struct is an empty arena. */
#ifndef STACK_UTIL_BASE_ARENA_H
#define STACK_UTIL_BASE_ARENA_H

#include "util/base/attributes.h"
#include "util/base/buffer.h"
#include "util/base/text.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct stack__arena {
    struct stack__arena_block *blocks;
    size_t size;  /* Bytes taken from the system. */
    size_t limit; /* The most that `size` may reach; 0 for no limit. */
    bool failed;  /* Set for good by the first allocation that fails. */
} stack__arena;

/* Each returns NULL on failure. Memory is zeroed and aligned for pointers, int64_t and double. */
void *stack__arena_alloc(stack__arena *arena, size_t size);
void *stack__arena_array(stack__arena *arena, size_t count, size_t size);
/* For memory that the caller fills at once. */
void *stack__arena_unzeroed(stack__arena *arena, size_t size);
/* An array with room for one more element: `items`, which is NULL or came from here, or a copy. */
void *stack__arena_grow(stack__arena *arena, void *items, size_t count, size_t size);

/* Room for `length` bytes and a NUL, zeroed and unaligned. */
char *stack__arena_text(stack__arena *arena, size_t length);
char *stack__arena_copy(stack__arena *arena, const char *text, size_t length);
char *stack__arena_format(stack__arena *arena, const char *format, ...) STACK__PRINTF(2, 3);
char *stack__arena_vformat(stack__arena *arena, const char *format, va_list arguments)
    STACK__PRINTF(2, 0);

/* Copies a buffer's contents and frees it. A failure of either fails the arena, and gives "". */
stack__text stack__arena_take(stack__arena *arena, stack__buffer *buffer);

/* Leaves an empty arena with the same limit. */
void stack__arena_free(stack__arena *arena);

#endif
