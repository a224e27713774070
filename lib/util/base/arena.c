#include "util/base/arena.h"

#include "util/base/wipe.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 8,
    SMALLEST_BLOCK = 4096,
    LARGEST_BLOCK = 256 * 1024
};

/* Aligned objects grow from the front and text from the back, so text needs no padding. */
typedef struct stack__arena_block {
    struct stack__arena_block *next;
    size_t front, back, capacity;
    _Alignas(ALIGNMENT) char bytes[];
} block;

static void *fail(stack__arena *arena)
{
    arena->failed = true;
    return NULL;
}

static block *block_with_room(stack__arena *arena, size_t size)
{
    block *current = arena->blocks;
    if (current && current->back - current->front >= size)
        return current;

    size_t usual = arena->size < SMALLEST_BLOCK ? SMALLEST_BLOCK : arena->size;
    if (usual > LARGEST_BLOCK)
        usual = LARGEST_BLOCK;
    bool dedicated = size > usual / 4;
    size_t capacity = dedicated ? size : usual;
    if (arena->limit && capacity > arena->limit - arena->size)
        return fail(arena);
    block *fresh = malloc(sizeof *fresh + capacity);
    if (!fresh)
        return fail(arena);
    arena->size += capacity;

    block **link = dedicated && current ? &current->next : &arena->blocks;
    fresh->next = *link;
    fresh->front = 0;
    fresh->back = fresh->capacity = capacity;
    *link = fresh;
    return fresh;
}

void *stack__arena_unzeroed(stack__arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return fail(arena);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    block *home = block_with_room(arena, size);
    if (!home)
        return NULL;
    home->front += size;
    return home->bytes + home->front - size;
}

void *stack__arena_alloc(stack__arena *arena, size_t size)
{
    void *memory = stack__arena_unzeroed(arena, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *stack__arena_array(stack__arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        return fail(arena);
    return stack__arena_alloc(arena, count * size);
}

static char *unzeroed_text(stack__arena *arena, size_t length)
{
    if (length > SIZE_MAX / 2)
        return fail(arena);
    block *home = block_with_room(arena, length + 1);
    if (!home)
        return NULL;
    home->back -= length + 1;
    home->bytes[home->back + length] = '\0';
    return home->bytes + home->back;
}

char *stack__arena_text(stack__arena *arena, size_t length)
{
    char *text = unzeroed_text(arena, length);
    return text ? memset(text, 0, length) : NULL;
}

char *stack__arena_copy(stack__arena *arena, const char *text, size_t length)
{
    char *copy = unzeroed_text(arena, length);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

char *stack__arena_vformat(stack__arena *arena, const char *format, va_list arguments)
{
    va_list measuring;
    va_copy(measuring, arguments);
    int length = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    if (length < 0)
        return fail(arena);
    char *text = stack__arena_text(arena, (size_t)length);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *stack__arena_format(stack__arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = stack__arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *stack__arena_grow(stack__arena *arena, void *items, size_t count, size_t size)
{
    /* Capacity doubles, so an array is full exactly when its count is a power of two. */
    if (count & (count - 1))
        return items;
    void *larger = stack__arena_array(arena, count ? 2 * count : 1, size);
    if (larger && count)
        memcpy(larger, items, count * size);
    return larger;
}

stack__text stack__arena_take(stack__arena *arena, stack__buffer *buffer)
{
    stack__text text = {stack__arena_copy(arena, buffer->data, buffer->length), buffer->length};
    arena->failed |= buffer->failed;
    stack__buffer_free(buffer);
    return arena->failed ? (stack__text){"", 0} : text;
}

void stack__arena_free(stack__arena *arena)
{
    while (arena->blocks) {
        block *first = arena->blocks;
        arena->blocks = first->next;
        stack__wipe(first->bytes, first->front);
        stack__wipe(first->bytes + first->back, first->capacity - first->back);
        free(first);
    }
    *arena = (stack__arena){.limit = arena->limit};
}
