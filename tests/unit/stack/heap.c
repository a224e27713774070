#include "heap.h"

#include "support/system.h"
#include "util/base/arena.h"
#include "util/base/text.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_BLOCKS = 256
};

static atomic_uintptr_t watched_thread;
static int failing_allocation;
static heap_report seen;
static struct {
    void *memory;
    size_t size;
} blocks[MAX_BLOCKS];

void *__real_calloc(size_t count, size_t size);
void *__real_malloc(size_t size);
void __real_free(void *memory);
void *__real_stack__arena_alloc(stack__arena *arena, size_t size);
void *__real_stack__arena_array(stack__arena *arena, size_t count, size_t size);
void *__real_stack__arena_grow(stack__arena *arena, void *items, size_t count, size_t size);
void *__real_stack__arena_unzeroed(stack__arena *arena, size_t size);
char *__real_stack__arena_text(stack__arena *arena, size_t length);
char *__real_stack__arena_copy(stack__arena *arena, const char *text, size_t length);
const char *__real_stack__env_get(const char *name);

static bool watching(void)
{
    return watched_thread == test_thread_id();
}

void heap_watch(int failing)
{
    failing_allocation = failing;
    seen = (heap_report){0};
    watched_thread = test_thread_id();
}

heap_report heap_stop(void)
{
    watched_thread = 0;
    return seen;
}

static bool must_fail(stack__arena *arena)
{
    if (!watching() || ++seen.allocations != failing_allocation)
        return false;
    if (arena)
        arena->failed = true;
    return true;
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *memory = must_fail(NULL) ? NULL : __real_calloc(count, size);
    if (watching() && memory) {
        if (seen.leaked == MAX_BLOCKS)
            abort();
        blocks[seen.leaked].memory = memory;
        blocks[seen.leaked++].size = count * size;
    }
    return memory;
}

/* Zeroed, so that what libcurl left in the heap is not blamed on libstack. */
void *__wrap_malloc(size_t size)
{
    return watching() ? __wrap_calloc(1, size) : __real_malloc(size);
}

void __wrap_free(void *memory)
{
    for (int i = 0; watching() && i < seen.leaked; i++) {
        if (blocks[i].memory != memory)
            continue;
        seen.unwiped +=
            stack__text_find(memory, blocks[i].size, "SECRET", strlen("SECRET")) != NULL;
        blocks[i] = blocks[--seen.leaked];
        break;
    }
    __real_free(memory);
}

void *__wrap_stack__arena_alloc(stack__arena *arena, size_t size)
{
    return must_fail(arena) ? NULL : __real_stack__arena_alloc(arena, size);
}

void *__wrap_stack__arena_array(stack__arena *arena, size_t count, size_t size)
{
    return must_fail(arena) ? NULL : __real_stack__arena_array(arena, count, size);
}

void *__wrap_stack__arena_grow(stack__arena *arena, void *items, size_t count, size_t size)
{
    return must_fail(arena) ? NULL : __real_stack__arena_grow(arena, items, count, size);
}

void *__wrap_stack__arena_unzeroed(stack__arena *arena, size_t size)
{
    return must_fail(arena) ? NULL : __real_stack__arena_unzeroed(arena, size);
}

char *__wrap_stack__arena_text(stack__arena *arena, size_t length)
{
    return must_fail(arena) ? NULL : __real_stack__arena_text(arena, length);
}

char *__wrap_stack__arena_copy(stack__arena *arena, const char *text, size_t length)
{
    return must_fail(arena) ? NULL : __real_stack__arena_copy(arena, text, length);
}

char *__wrap_stack__arena_format(stack__arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_fail(arena) ? NULL : stack__arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

/* On Windows the environment's UTF-8 copy is allocated, and lasts as the environment does. */
const char *__wrap_stack__env_get(const char *name)
{
    if (!watching())
        return __real_stack__env_get(name);
    watched_thread = 0;
    const char *value = __real_stack__env_get(name);
    watched_thread = test_thread_id();
    return value;
}
