/* A set of byte strings: add them all, sort, then search. A zeroed struct is empty. */
#ifndef STACK_TOOL_COMMON_NAME_SET_H
#define STACK_TOOL_COMMON_NAME_SET_H

#include "base/arena.h"
#include "base/buffer.h"

typedef struct name_entry {
    const char *text;
    size_t length;
} name_entry;

typedef struct name_set {
    stack__arena arena; /* Its `failed` stands for the whole set. */
    name_entry *entries;
    size_t count, capacity;
} name_set;

void name_set_add(name_set *set, const stack__buffer *name);
void name_set_sort(name_set *set);
bool name_set_has(const name_set *set, const stack__buffer *name);
void name_set_free(name_set *set);

#endif
