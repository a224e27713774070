/* Values cross between the test and the provider in the protocol's form, so they share nothing. */
#include "plugin/testing/testing.h"

#include "plugin/value/codec.h"
#include "plugin/value/compare.h"
#include "plugin/value/nfc.h"

#include <stdlib.h>

stack__text stack__test_pack(const stack_tf_value *value)
{
    stack__text bytes = {0};
    if (value)
        bytes.data = (const char *)stack__value_to_msgpack(value, &bytes.length);
    return bytes.data ? bytes : (stack__text){0};
}

stack_tf_value *stack__test_unpack(stack__scope *scope, const stack__type *type, stack__text bytes)
{
    if (bytes.length == 0)
        return NULL;
    stack_tf_value *value = stack__value_new(scope, type);
    char *copy = stack__arena_copy(&scope->arena, bytes.data, bytes.length);
    /* Only a lack of memory keeps the SDK from reading what it wrote. */
    if (!value || !copy || !stack__value_from_msgpack(value, (uint8_t *)copy, bytes.length)) {
        scope->arena.failed = true;
        return NULL;
    }
    return value->state == STACK__VALUE_NULL ? NULL : value;
}

/* Terraform's order for strings, numbers and bools. Other elements stay as they came. */
static int compare_elements(const void *left, const void *right)
{
    const stack_tf_value *a = *(stack_tf_value *const *)left, *b = *(stack_tf_value *const *)right;
    if (a->state != b->state)
        return (int)b->state - (int)a->state;
    int order = 0;
    stack_tf_kind kind = a->state == STACK__VALUE_KNOWN && a->type->kind == b->type->kind
                             ? a->type->kind
                             : STACK_TF_NULL;
    if (kind == STACK_TF_STRING)
        order = stack__text_compare(a->text, a->length, b->text, b->length);
    else if (kind == STACK_TF_NUMBER)
        order = (stack__value_double(a) > stack__value_double(b)) -
                (stack__value_double(a) < stack__value_double(b));
    else if (kind == STACK_TF_BOOL)
        order = (int)a->length - (int)b->length;
    return order ? order : (int)a->place - (int)b->place;
}

static uint64_t hash_element(const void *context, const stack_tf_value *element)
{
    (void)context;
    return stack__value_hash(element);
}

static bool repeats(stack__arena *arena, const stack__index_entry *first,
                    const stack__index_entry *entry)
{
    for (const stack__index_entry *other = entry; other != first && other[-1].hash == entry->hash;)
        if (stack__value_equal(arena, (--other)->value, entry->value))
            return true;
    return false;
}

static void normalise_set(stack__arena *arena, stack_tf_value *set)
{
    stack_tf_value **at = set->children->at;
    stack__index index = stack__index_build(arena, set, hash_element, NULL);
    for (const stack__index_entry *entry = index.entries; entry != index.end; entry++)
        if (repeats(arena, index.entries, entry))
            at[entry->value->place] = NULL;
    uint32_t count = 0;
    for (size_t i = 0; i < set->length; i++)
        if (at[i])
            at[count++] = at[i];
    set->length = count;
    qsort(at, count, sizeof *at, compare_elements);
    for (uint32_t i = 0; i < count; i++)
        at[i]->place = i & STACK__VALUE_MAX_LENGTH;
}

void stack__test_normalise(stack__arena *arena, stack_tf_value *value)
{
    stack_tf_kind kind = stack_tf_kind_of(value, NULL);
    if (kind == STACK_TF_STRING) {
        stack__text text = stack__nfc_normalize(arena, value->text, value->length);
        stack__value_hold_text(value, text.data, text.length);
    }
    for (size_t i = 0; i < stack__value_count(value); i++) {
        stack_tf_value *child = value->children->at[i];
        stack__test_normalise(arena, child);
        if (kind == STACK_TF_MAP) {
            stack__text key = stack__nfc_normalize(arena, child->key, child->place);
            child->key = key.data;
            child->place = key.length & STACK__VALUE_MAX_LENGTH;
        }
    }
    if (kind == STACK_TF_MAP)
        stack__value_sort(arena, value);
    else if (kind == STACK_TF_SET)
        normalise_set(arena, value);
}

static const stack__type *with_normal_names(stack__arena *arena, const stack__type *type)
{
    if (type->element)
        return stack__type_collection(arena, type->kind, with_normal_names(arena, type->element));
    if (type->count == 0)
        return type;
    stack__type *copy = stack__type_with_members(arena, type->kind, type->count);
    for (size_t i = 0; copy && i < type->count; i++) {
        stack__type_field *member = &copy->members[i];
        *member = type->members[i];
        if (member->name) {
            stack__text name = stack__nfc_normalize(arena, member->name, member->length);
            member->name = name.data;
            member->length = name.length;
        }
        if (!(member->type = with_normal_names(arena, member->type)))
            return NULL;
    }
    return copy;
}

/* The engine puts the keys inside an "any" in NFC, and leaves its type's names to Terraform. */
static void normalise_types(stack__arena *arena, stack_tf_value *value)
{
    const stack__type *type = value->dynamic ? with_normal_names(arena, value->type) : NULL;
    if (type)
        value->type = type;
    for (size_t i = 0; i < stack__value_count(value); i++)
        normalise_types(arena, value->children->at[i]);
}

const stack_tf_value *stack__test_take(stack__scope *scope, const stack__type *type,
                                       stack_tf_value *result)
{
    if (!result)
        return NULL;
    normalise_types(&stack__value_scope(result)->arena, result);
    stack_tf_value *copy = stack__test_unpack(scope, type, stack__test_pack(result));
    stack__test_normalise(&scope->arena, copy);
    return copy;
}
