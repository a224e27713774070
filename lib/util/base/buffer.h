/* Growing bytes, wiped when they move or are freed. A zeroed struct is an empty buffer.
 * The first failure sticks and later appends do nothing, so one check at the end is enough. */
#ifndef STACK_UTIL_BASE_BUFFER_H
#define STACK_UTIL_BASE_BUFFER_H

#include "util/base/attributes.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct stack__buffer {
    char *data; /* NULL until something is appended, then always followed by a NUL. */
    size_t length, capacity;
    size_t limit;   /* The most that `length` may reach; 0 for no limit. */
    bool failed;    /* Out of memory, or past the limit. */
    bool too_large; /* The failure was the limit. */
} stack__buffer;

/* Each returns false once the buffer has failed. */
bool stack__buffer_reserve(stack__buffer *buffer, size_t more);
bool stack__buffer_append(stack__buffer *buffer, const void *bytes, size_t length);
bool stack__buffer_string(stack__buffer *buffer, const char *text);
bool stack__buffer_byte(stack__buffer *buffer, char byte);
bool stack__buffer_format(stack__buffer *buffer, const char *format, ...) STACK__PRINTF(2, 3);
bool stack__buffer_vformat(stack__buffer *buffer, const char *format, va_list arguments)
    STACK__PRINTF(2, 0);

/* Appends for a library that writes through a callback, as jansson does: 0, or -1 on failure. */
int stack__buffer_callback(const char *bytes, size_t length, void *buffer);

/* The contents as a C string; "" when there are none. */
const char *stack__buffer_text(const stack__buffer *buffer);

/* Wipes what lies past `length` and keeps the memory. */
void stack__buffer_truncate(stack__buffer *buffer, size_t length);
/* Removes the first `count` bytes, of which there are at least that many. */
void stack__buffer_drop_front(stack__buffer *buffer, size_t count);

/* Leaves an empty buffer with the same limit. */
void stack__buffer_free(stack__buffer *buffer);

#endif
