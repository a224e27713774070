#include "util/base/texts.h"

#include <stdlib.h>

void stack__texts_add(stack__arena *arena, stack__texts *texts, stack__text text)
{
    stack__text *items = stack__arena_grow(arena, texts->items, texts->count, sizeof text);
    if (!items)
        return;
    items[texts->count++] = text;
    texts->items = items;
}

static int compare_texts(const void *left, const void *right)
{
    return stack__text_order(*(const stack__text *)left, *(const stack__text *)right);
}

void stack__texts_sort(stack__texts *texts)
{
    if (texts->count < 2)
        return;
    qsort(texts->items, texts->count, sizeof *texts->items, compare_texts);
    size_t kept = 1;
    for (size_t i = 1; i < texts->count; i++)
        if (stack__text_order(texts->items[kept - 1], texts->items[i]) != 0)
            texts->items[kept++] = texts->items[i];
    texts->count = kept;
}

bool stack__texts_have(stack__texts texts, stack__text text)
{
    return texts.count && bsearch(&text, texts.items, texts.count, sizeof text, compare_texts);
}
