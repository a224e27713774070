/* The hosted control plane keeps an object as JSON text, and anything else as Go's %v prints it. */
#include "stackctl/common/database/outputs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DOUBLE_DIGITS = 17,
    /* Go writes an exponent outside this range. */
    LEAST_PLAIN_EXPONENT = -4,
    MOST_PLAIN_EXPONENT = 5
};

typedef struct member {
    stack__text name;
    stack__json value;
} member;

static int compare_members(const void *left, const void *right)
{
    const member *a = left, *b = right;
    int order = stack__text_order(a->name, b->name);
    if (order)
        return order;
    return a->value.text < b->value.text ? -1 : 1;
}

/* In order of name, and of those with one name only the last. */
static size_t list_members(job_context *job, member **list, stack__json object)
{
    member *members =
        stack__arena_array(&job->arena, stack__json_count(object) + 1, sizeof *members);
    size_t count = 0, kept = 0;
    for (stack__json key, value = {0}; members && stack__json_next(object, &key, &value);) {
        member *next = &members[count++];
        next->name.data = stack__json_decode(&job->arena, key, &next->name.length);
        next->value = value;
    }
    *list = members;
    if (!members || job->arena.failed)
        return 0;
    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || stack__text_order(members[i].name, members[i + 1].name) != 0)
            members[kept++] = members[i];
    return kept;
}

/* With the fewest digits that give the same double. */
static void print_number(job_context *job, stack__buffer *out, stack__json written)
{
    double number = strtod(job_copy(job, written.text, written.length), NULL);
    if (number == HUGE_VAL || number == -HUGE_VAL) {
        stack__buffer_append(out, written.text, written.length);
        return;
    }
    char text[sizeof "-1.2345678901234567e-308"];
    int digits = 0;
    do
        snprintf(text, sizeof text, "%.*e", digits++, number);
    while (digits < MAX_DOUBLE_DIGITS && strtod(text, NULL) != number);
    int exponent = (int)strtol(text + strcspn(text, "e") + 1, NULL, 10);
    int decimals = digits - 1 - exponent;
    if (exponent < LEAST_PLAIN_EXPONENT || exponent > MOST_PLAIN_EXPONENT)
        stack__buffer_string(out, text);
    else
        stack__buffer_format(out, "%.*f", decimals > 0 ? decimals : 0, number);
}

/* The parser has limited the depth. */
static void print_value(job_context *job, stack__buffer *out, stack__json value)
{
    switch (value.kind) {
    case STACK__JSON_NULL:
        stack__buffer_string(out, "<nil>");
        break;
    case STACK__JSON_NUMBER:
        print_number(job, out, value);
        break;
    case STACK__JSON_STRING:
        stack__json_append_decoded(out, value);
        break;
    case STACK__JSON_ARRAY: {
        size_t printed = 0;
        stack__buffer_byte(out, '[');
        for (stack__json item = {0}; stack__json_next(value, NULL, &item);) {
            stack__buffer_string(out, printed++ ? " " : "");
            print_value(job, out, item);
        }
        stack__buffer_byte(out, ']');
        break;
    }
    case STACK__JSON_OBJECT: {
        member *members;
        size_t count = list_members(job, &members, value);
        stack__buffer_string(out, "map[");
        for (size_t i = 0; i < count; i++) {
            stack__buffer_string(out, i ? " " : "");
            stack__buffer_append(out, members[i].name.data, members[i].name.length);
            stack__buffer_byte(out, ':');
            print_value(job, out, members[i].value);
        }
        stack__buffer_byte(out, ']');
        break;
    }
    default:
        stack__buffer_append(out, value.text, value.length);
    }
}

stack__text outputs_of(job_context *job, stack__json body, int generation)
{
    static const stack__text inputs = {"inputs", sizeof "inputs" - 1};
    member *members;
    size_t count = list_members(job, &members, body);
    stack__buffer out = {0}, text = {0};
    stack__buffer_byte(&out, '{');
    for (const member *each = members; count > 0; count--, each++) {
        if (generation == 2 && stack__text_order(each->name, inputs) == 0)
            continue;
        stack__buffer_truncate(&text, 0);
        if (each->value.kind == STACK__JSON_OBJECT)
            stack__json_write(&text, each->value, 0);
        else
            print_value(job, &text, each->value);
        stack__json_emit_key(&out, each->name.data, each->name.length);
        stack__json_emit_string(&out, stack__buffer_text(&text), text.length);
    }
    stack__buffer_byte(&out, '}');
    job->arena.failed |= text.failed;
    stack__buffer_free(&text);
    return job_take(job, &out);
}

stack__json output_get(stack__json body, const char *name)
{
    stack__json found = stack__json_get(body, name);
    if (found.kind == STACK__JSON_ABSENT)
        stack__json_match(&found, body, &name, 1);
    return found;
}

stack__json output_as_map(job_context *job, stack__json value)
{
    const stack__json none = {0};
    if (value.kind == STACK__JSON_STRING) {
        size_t length;
        const char *text = stack__json_decode(&job->arena, value, &length);
        if (!text || *text != '{' || !stack__json_parse(&value, text, length, NULL))
            return none;
    }
    for (stack__json item = {0}; stack__json_next(value, NULL, &item);)
        if (item.kind != STACK__JSON_STRING && item.kind != STACK__JSON_NULL)
            return none;
    return value.kind == STACK__JSON_OBJECT ? value : none;
}
