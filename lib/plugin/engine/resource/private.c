#include "plugin/engine/resource/private.h"

#include <string.h>

/* Followed by the old data's length in four bytes, big-endian, then the old data and the new. */
static const char marker[] = "\0libstack replacement 1";
static const char import_mark[] = "\0libstack import 1";
static const char unread_mark[] = "\0libstack unread";

enum {
    HEAD = sizeof marker + 4
};

void stack__private_join(stack_tf_call *call, const char *old_data, size_t old_length)
{
    if (old_length == 0)
        return;
    size_t new_length;
    const char *new_data = stack_tf_private(call, &new_length);
    char *joined = stack__arena_text(&call->scope.arena, HEAD + old_length + new_length);
    if (!joined)
        return;
    memcpy(joined, marker, sizeof marker);
    for (size_t i = 0; i < 4; i++)
        joined[HEAD - 1 - i] = (char)(old_length >> (8 * i));
    memcpy(joined + HEAD, old_data, old_length);
    memcpy(joined + HEAD + old_length, new_data, new_length);
    call->private_data = joined;
    call->private_length = HEAD + old_length + new_length;
}

void stack__private_split(stack_tf_call *call, bool want_old)
{
    size_t length, old_length = 0;
    const char *joined = stack_tf_private(call, &length);
    if (length < HEAD || memcmp(joined, marker, sizeof marker) != 0)
        return;
    for (size_t i = sizeof marker; i < HEAD; i++)
        old_length = old_length << 8 | (unsigned char)joined[i];
    if (old_length > length - HEAD)
        return;
    if (want_old)
        stack_tf_set_private(call, joined + HEAD, old_length);
    else
        stack_tf_set_private(call, joined + HEAD + old_length, length - HEAD - old_length);
}

static bool take_mark(stack_tf_call *call, const char *mark, size_t size)
{
    if (call->private_length < size || memcmp(call->private_data, mark, size) != 0)
        return false;
    call->private_data += size;
    call->private_length -= size;
    return true;
}

static void put_mark(stack_tf_call *call, const char *mark, size_t size)
{
    size_t length;
    const char *data = stack_tf_private(call, &length);
    char *marked = stack__arena_text(&call->scope.arena, size + length);
    if (!marked)
        return;
    memcpy(marked, mark, size);
    memcpy(marked + size, data, length);
    call->private_data = marked;
    call->private_length = size + length;
}

bool stack__private_take_import_mark(stack_tf_call *call)
{
    return take_mark(call, import_mark, sizeof import_mark);
}

void stack__private_mark_import(stack_tf_call *call)
{
    put_mark(call, import_mark, sizeof import_mark);
}

bool stack__private_take_unread_mark(stack_tf_call *call)
{
    return take_mark(call, unread_mark, sizeof unread_mark);
}

void stack__private_mark_unread(stack_tf_call *call)
{
    put_mark(call, unread_mark, sizeof unread_mark);
}
