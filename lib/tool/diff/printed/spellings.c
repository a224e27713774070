#include "tool/diff/printed/spellings.h"

#include "base/path.h"
#include "tool/formats/config_text.h"

#include <stdlib.h>

stack__text stack__stem_of(stack__job *job, stack__text key)
{
    /* In brackets it starts with punctuation, as it does after its parent's name. */
    stack__buffer path = {0}, stem = {0};
    stack__path_key(&path, key.data, key.length, STACK__PATH_NO_KEYS);
    stack__append_variable_name(&stem, stack__buffer_text(&path));
    stem.failed |= path.failed;
    stack__buffer_free(&path);
    stack__text result = {stack__job_copy(job, stack__buffer_text(&stem), stem.length),
                          stem.length};
    job->arena.failed |= stem.failed;
    stack__buffer_free(&stem);
    return job->arena.failed ? (stack__text){"", 0} : result;
}

void stack__spellings_add(stack__job *job, stack__spellings *known, stack__text key,
                          const stack_value *value)
{
    stack__spelling *items = stack__job_grow(job, known->items, known->count, sizeof *items);
    if (!items)
        return;
    items[known->count++] =
        (stack__spelling){.stem = stack__stem_of(job, key), .key = key, .value = value};
    known->items = items;
}

static int compare_stems(const void *left, const void *right)
{
    const stack__spelling *a = left, *b = right;
    return stack__text_order(a->stem, b->stem);
}

void stack__spellings_sort(stack__spellings *known)
{
    if (!known->count)
        return;
    qsort(known->items, known->count, sizeof *known->items, compare_stems);
    size_t last = 0;
    for (size_t i = 1; i < known->count; i++) {
        stack__spelling *kept = &known->items[last];
        if (compare_stems(kept, &known->items[i]) != 0)
            known->items[++last] = known->items[i];
        else
            kept->is_ambiguous |= stack__text_order(kept->key, known->items[i].key) != 0;
    }
    known->count = last + 1;
}

stack__spelling *stack__spellings_find(const stack__spellings *known, stack__text stem)
{
    const stack__spelling wanted = {.stem = stem};
    return known->count ? bsearch(&wanted, known->items, known->count, sizeof wanted, compare_stems)
                        : NULL;
}
