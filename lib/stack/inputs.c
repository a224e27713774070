/* The inputs that a report gives the control plane: those that were added, or else the payload's.
 */
#include "stack/request.h"

#include <stdlib.h>

static int compare_names(const void *left, const void *right)
{
    const stack__input *a = left, *b = right;
    return stack__compare_text(a->name, a->name_length, b->name, b->name_length);
}

/* By name, and then the latest first. */
static int compare_inputs(const void *left, const void *right)
{
    const stack__input *a = left, *b = right;
    int order = compare_names(a, b);
    return order ? order : (a->position < b->position) - (a->position > b->position);
}

static void keep_latest(stack__inputs *inputs)
{
    size_t kept = 1;
    qsort(inputs->items, inputs->count, sizeof *inputs->items, compare_inputs);
    for (size_t i = 1; i < inputs->count; i++)
        if (compare_names(&inputs->items[i], &inputs->items[kept - 1]) != 0)
            inputs->items[kept++] = inputs->items[i];
    inputs->count = kept;
}

/* 0 unless it is an object of strings, since the control plane refuses any other report whole. */
static size_t count_strings(stack__json object)
{
    size_t count = 0;
    for (stack__json key, item = {0};
         object.kind == STACK__JSON_OBJECT && stack__json_next(object, &key, &item); count++)
        if (item.kind != STACK__JSON_STRING)
            return 0;
    return count;
}

static void decode_inputs(stack__input *items, stack__arena *arena, stack__json object)
{
    size_t position = 0;
    for (stack__json key, item = {0}; stack__json_next(object, &key, &item); position++) {
        stack__input *input = &items[position];
        input->position = position;
        input->name = stack__json_decode(arena, key, &input->name_length);
        input->value = stack__json_decode(arena, item, &input->value_length);
    }
}

bool stack__inputs_gather(stack__inputs *inputs, stack__arena *arena, const stack_request *request)
{
    const stack__input *last = request->last_input;
    stack__json in_payload = last ? (stack__json){0} : stack__json_get(request->payload, "inputs");
    size_t count = last ? last->position + 1 : count_strings(in_payload);
    *inputs = (stack__inputs){0};
    if (count == 0)
        return true;
    stack__input *items = stack__arena_array(arena, count, sizeof *items);
    if (!items)
        return false;
    for (const stack__input *input = last; input; input = input->earlier)
        items[input->position] = *input;
    decode_inputs(items, arena, in_payload);
    if (arena->failed)
        return false;
    *inputs = (stack__inputs){items, count};
    keep_latest(inputs);
    return true;
}

const stack__input *stack__inputs_find(const stack__inputs *inputs, const stack__input *named)
{
    return inputs->count
               ? bsearch(named, inputs->items, inputs->count, sizeof *named, compare_names)
               : NULL;
}
