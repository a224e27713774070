#include "plugin/value/type.h"

#include <stdlib.h>
#include <string.h>

static const stack__type simple_types[] = {
    [STACK__TYPE_ANY] = {.kind = STACK__TYPE_ANY},
    [STACK_TF_STRING] = {.kind = STACK_TF_STRING},
    [STACK_TF_NUMBER] = {.kind = STACK_TF_NUMBER},
    [STACK_TF_BOOL] = {.kind = STACK_TF_BOOL},
};

const stack__type *stack__type_simple(stack_tf_kind kind)
{
    return &simple_types[kind];
}

const stack__type *stack__type_growing(stack_tf_kind kind)
{
    static const stack__type object = {.kind = STACK_TF_OBJECT,
                                       .element = &simple_types[STACK__TYPE_ANY]};
    static const stack__type tuple = {.kind = STACK_TF_TUPLE,
                                      .element = &simple_types[STACK__TYPE_ANY]};
    return kind == STACK_TF_OBJECT ? &object : &tuple;
}

bool stack__type_is_growing(const stack__type *type)
{
    return type->kind >= STACK_TF_OBJECT && type->element;
}

const stack__type *stack__type_collection(stack__arena *arena, stack_tf_kind kind,
                                          const stack__type *element)
{
    stack__type *type = element ? stack__arena_alloc(arena, sizeof *type) : NULL;
    if (type)
        *type = (stack__type){.kind = kind, .element = element};
    return type;
}

stack__type *stack__type_with_members(stack__arena *arena, stack_tf_kind kind, size_t count)
{
    stack__type *type = stack__arena_alloc(arena, sizeof *type);
    stack__type_field *members = stack__arena_array(arena, count, sizeof *members);
    if (!type || !members)
        return NULL;
    for (size_t i = 0; i < count; i++)
        members[i].position = i;
    *type = (stack__type){.kind = kind, .members = members, .count = count};
    return type;
}

static int compare_names(const void *left, const void *right)
{
    const stack__type_field *a = left, *b = right;
    return stack__text_compare(a->name, a->length, b->name, b->length);
}

static int compare_members(const void *left, const void *right)
{
    const stack__type_field *a = left, *b = right;
    int order = compare_names(a, b);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

bool stack__type_sort_members(stack__type *object)
{
    stack__type_field *members = object->members;
    size_t total = object->count;
    qsort(members, total, sizeof *members, compare_members);
    object->count = 0;
    for (size_t i = 0; i < total; i++)
        if (i + 1 == total || compare_names(&members[i], &members[i + 1]) != 0)
            members[object->count++] = members[i];
    return object->count == total;
}

const stack__type_field *stack__type_member(const stack__type *object, const char *name,
                                            size_t length)
{
    const stack__type_field wanted = {.name = name, .length = length};
    return bsearch(&wanted, object->members, object->count, sizeof wanted, compare_names);
}

bool stack__type_contains_any(const stack__type *type)
{
    for (size_t i = 0; i < type->count; i++)
        if (stack__type_contains_any(type->members[i].type))
            return true;
    return type->element ? stack__type_contains_any(type->element) : type->kind == STACK__TYPE_ANY;
}

bool stack__kind_is_primitive(stack_tf_kind kind)
{
    return kind == STACK_TF_STRING || kind == STACK_TF_NUMBER || kind == STACK_TF_BOOL;
}

bool stack__kind_is_sequence(stack_tf_kind kind)
{
    return kind == STACK_TF_LIST || kind == STACK_TF_SET || kind == STACK_TF_TUPLE;
}

bool stack__kind_is_keyed(stack_tf_kind kind)
{
    return kind == STACK_TF_MAP || kind == STACK_TF_OBJECT;
}

const char *stack__kind_name(stack_tf_kind kind)
{
    static const char *const names[] = {"any",  "unknown", "string", "number", "bool",
                                        "list", "set",     "map",    "object", "tuple"};
    return names[kind];
}
