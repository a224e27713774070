#include "stack/report/inputs.h"

#include <stdlib.h>

static int compare_names(const void *left, const void *right)
{
    const stack__input *a = left, *b = right;
    return stack__text_order(a->name, b->name);
}

/* By name, and then the latest first. */
static int compare_inputs(const void *left, const void *right)
{
    const stack__input *a = left, *b = right;
    int order = compare_names(a, b);
    return order ? order : (a->position < b->position) - (a->position > b->position);
}

static stack__inputs latest_of(stack__input *items, size_t count)
{
    size_t kept = 1;
    qsort(items, count, sizeof *items, compare_inputs);
    for (size_t i = 1; i < count; i++)
        if (compare_names(&items[i], &items[kept - 1]) != 0)
            items[kept++] = items[i];
    return (stack__inputs){.items = items, .count = kept};
}

stack__input *stack__inputs_find(const stack__inputs *inputs, stack__text name)
{
    const stack__input key = {.name = name};
    if (inputs->count == 0)
        return NULL;
    return bsearch(&key, inputs->items, inputs->count, sizeof key, compare_names);
}

/* ---- Added inputs ---- */

bool stack__inputs_from_added(stack__inputs *inputs, stack__arena *arena,
                              const stack__added_inputs *added)
{
    *inputs = (stack__inputs){0};
    if (!added->last)
        return true;
    size_t count = added->last->position + 1;
    stack__input *items = stack__arena_array(arena, count, sizeof *items);
    if (!items)
        return false;
    for (const stack__input *input = added->last; input; input = input->earlier)
        items[input->position] = *input;
    *inputs = latest_of(items, count);
    return true;
}

static bool append(stack__added_inputs *added, stack__text name, stack__text value)
{
    stack__arena *arena = &added->arena;
    stack__input *input = stack__arena_alloc(arena, sizeof *input);
    if (!input)
        return false;
    input->earlier = added->last;
    input->position = added->last ? added->last->position + 1 : 0;
    input->name = (stack__text){stack__arena_copy(arena, name.data, name.length), name.length};
    if (value.data)
        input->value =
            (stack__text){stack__arena_copy(arena, value.data, value.length), value.length};
    if (arena->failed)
        return false;
    added->last = input;
    return true;
}

static bool drop_replaced_values(stack__added_inputs *added)
{
    stack__added_inputs old = *added;
    stack__inputs latest;
    *added = (stack__added_inputs){0};
    bool ok = stack__inputs_from_added(&latest, &old.arena, &old);
    for (size_t i = 0; ok && i < latest.count; i++) {
        ok = append(added, latest.items[i].name, latest.items[i].value);
        if (ok)
            added->last->is_acknowledged = latest.items[i].is_acknowledged;
    }
    added->compacted_size = added->arena.size;
    stack__inputs_clear(&old);
    return ok;
}

bool stack__inputs_add(stack__added_inputs *added, stack__text name, stack__text value)
{
    if (!append(added, name, value))
        return false;
    /* Doing it each time the memory doubles bounds both the memory and the work. */
    if (added->arena.size > 2 * added->compacted_size)
        return drop_replaced_values(added);
    return true;
}

void stack__inputs_acknowledge(stack__added_inputs *added)
{
    for (stack__input *input = added->last; input; input = input->earlier)
        input->is_acknowledged = true;
}

void stack__inputs_clear(stack__added_inputs *added)
{
    stack__arena_free(&added->arena);
    *added = (stack__added_inputs){0};
}

/* ---- Inputs in the payload ---- */

static stack__text decode_string(stack__arena *arena, stack__json string)
{
    stack__text text;
    text.data = stack__json_decode(arena, string, &text.length);
    return text;
}

static stack__text value_of(stack__arena *arena, stack__json item)
{
    if (item.kind == STACK__JSON_STRING)
        return decode_string(arena, item);
    if (item.kind == STACK__JSON_NUMBER || item.kind == STACK__JSON_TRUE ||
        item.kind == STACK__JSON_FALSE)
        return (stack__text){item.text, item.length};
    return (stack__text){0};
}

bool stack__inputs_from_json(stack__inputs *inputs, stack__arena *arena, stack__json object)
{
    *inputs = (stack__inputs){0};
    size_t count = object.kind == STACK__JSON_OBJECT ? stack__json_count(object) : 0, position = 0;
    if (count == 0)
        return true;
    stack__input *items = stack__arena_array(arena, count, sizeof *items);
    if (!items)
        return false;
    for (stack__json key, item = {0}; stack__json_next(object, &key, &item); position++)
        items[position] = (stack__input){.position = position,
                                         .name = decode_string(arena, key),
                                         .value = value_of(arena, item),
                                         .written = item};
    if (arena->failed)
        return false;
    *inputs = latest_of(items, count);
    return true;
}
