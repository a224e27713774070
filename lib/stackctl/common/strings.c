#include "stackctl/common/strings.h"

#include <stdlib.h>
#include <string.h>

bool strings_add(job_context *job, string_list *list, const char *text)
{
    const char **items = job_grow(job, list->items, list->count, sizeof *items);
    if (!items || job->arena.failed)
        return false;
    items[list->count++] = text;
    list->items = items;
    return true;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(string_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

bool strings_has(const string_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

const char *strings_join(job_context *job, const string_list *list, const char *between)
{
    stack__buffer out = {0};
    for (size_t i = 0; i < list->count; i++)
        stack__buffer_format(&out, "%s%s", i ? between : "", list->items[i]);
    return job_take(job, &out).data;
}

bool strings_split(job_context *job, string_list *pieces, const char *text, char separator)
{
    *pieces = (string_list){0};
    for (;;) {
        const char *end = strchr(text, separator);
        size_t length = end ? (size_t)(end - text) : strlen(text);
        if (!strings_add(job, pieces, job_copy(job, text, length)))
            return false;
        if (!end)
            return true;
        text = end + 1;
    }
}

void name_set_add(job_context *job, name_set *set, const char *name, size_t length)
{
    const char *copy = stack__arena_copy(&job->arena, name, length);
    stack__text *names = job_grow(job, set->names, set->count, sizeof *names);
    if (!names || !copy)
        return;
    names[set->count++] = (stack__text){copy, length};
    set->names = names;
}

static int compare_names(const void *left, const void *right)
{
    const stack__text *a = left, *b = right;
    return stack__text_compare(a->data, a->length, b->data, b->length);
}

void name_set_sort(name_set *set)
{
    if (set->count)
        qsort(set->names, set->count, sizeof *set->names, compare_names);
}

bool name_set_has(const name_set *set, const char *name, size_t length)
{
    stack__text wanted = {length ? name : "", length};
    return set->count && bsearch(&wanted, set->names, set->count, sizeof wanted, compare_names);
}
