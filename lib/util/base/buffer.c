#include "util/base/buffer.h"

#include "util/base/wipe.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool fail(stack__buffer *buffer)
{
    buffer->failed = true;
    return false;
}

bool stack__buffer_reserve(stack__buffer *buffer, size_t more)
{
    if (buffer->failed)
        return false;
    size_t limit = buffer->limit ? buffer->limit : SIZE_MAX / 4;
    if (more > limit - buffer->length) {
        buffer->too_large = true;
        return fail(buffer);
    }
    size_t needed = buffer->length + more + 1;
    if (needed <= buffer->capacity)
        return true;

    size_t capacity = buffer->capacity ? buffer->capacity * 2 : 128;
    if (capacity < needed)
        capacity = needed;
    if (capacity > limit + 1)
        capacity = limit + 1;
    /* Not realloc, which would leave the old bytes behind unwiped. */
    char *data = malloc(capacity);
    if (!data)
        return fail(buffer);
    if (buffer->data)
        memcpy(data, buffer->data, buffer->length);
    data[buffer->length] = '\0';
    stack__wipe_free(buffer->data, buffer->length);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool stack__buffer_append(stack__buffer *buffer, const void *bytes, size_t length)
{
    if (!stack__buffer_reserve(buffer, length))
        return false;
    if (length)
        memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
    return true;
}

bool stack__buffer_string(stack__buffer *buffer, const char *text)
{
    return stack__buffer_append(buffer, text, strlen(text));
}

bool stack__buffer_byte(stack__buffer *buffer, char byte)
{
    return stack__buffer_append(buffer, &byte, 1);
}

bool stack__buffer_vformat(stack__buffer *buffer, const char *format, va_list arguments)
{
    va_list measuring;
    va_copy(measuring, arguments);
    int length = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    if (length < 0 || !stack__buffer_reserve(buffer, (size_t)length))
        return fail(buffer);
    vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, arguments);
    buffer->length += (size_t)length;
    return true;
}

bool stack__buffer_format(stack__buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool appended = stack__buffer_vformat(buffer, format, arguments);
    va_end(arguments);
    return appended;
}

int stack__buffer_callback(const char *bytes, size_t length, void *buffer)
{
    return stack__buffer_append(buffer, bytes, length) ? 0 : -1;
}

const char *stack__buffer_text(const stack__buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void stack__buffer_truncate(stack__buffer *buffer, size_t length)
{
    if (length >= buffer->length)
        return;
    stack__wipe(buffer->data + length, buffer->length - length);
    buffer->length = length;
}

void stack__buffer_drop_front(stack__buffer *buffer, size_t count)
{
    if (count == 0)
        return;
    memmove(buffer->data, buffer->data + count, buffer->length - count);
    stack__buffer_truncate(buffer, buffer->length - count);
}

void stack__buffer_free(stack__buffer *buffer)
{
    stack__wipe_free(buffer->data, buffer->length);
    *buffer = (stack__buffer){.limit = buffer->limit};
}
