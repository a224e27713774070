#include "tool/common/name_set.h"

#include <stdlib.h>
#include <string.h>

static int compare(const void *left, const void *right)
{
    const name_entry *a = left, *b = right;
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

void name_set_add(name_set *set, const stack__buffer *name)
{
    if (set->count == set->capacity) {
        size_t capacity = set->capacity * 2 + 16;
        name_entry *grown = stack__arena_array(&set->arena, capacity, sizeof *grown);
        if (!grown)
            return;
        if (set->count)
            memcpy(grown, set->entries, set->count * sizeof *grown);
        set->entries = grown;
        set->capacity = capacity;
    }
    const char *text = stack__arena_copy(&set->arena, stack__buffer_text(name), name->length);
    if (text)
        set->entries[set->count++] = (name_entry){text, name->length};
    set->arena.failed |= name->failed;
}

void name_set_sort(name_set *set)
{
    if (set->count)
        qsort(set->entries, set->count, sizeof *set->entries, compare);
}

bool name_set_has(const name_set *set, const stack__buffer *name)
{
    name_entry wanted = {stack__buffer_text(name), name->length};
    return set->count && bsearch(&wanted, set->entries, set->count, sizeof wanted, compare);
}

void name_set_free(name_set *set)
{
    stack__arena_free(&set->arena);
    *set = (name_set){0};
}
