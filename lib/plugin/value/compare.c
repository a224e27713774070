#include "plugin/value/compare.h"

#include "plugin/value/number.h"

#include <stdlib.h>
#include <string.h>

uint64_t stack__hash_mix(uint64_t hash, uint64_t more)
{
    hash = (hash + 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U;
    hash = ((hash ^ (hash >> 31)) + more) * 0x94D049BB133111EBU;
    return hash ^ (hash >> 29);
}

uint64_t stack__hash_text(const char *text, size_t length)
{
    uint64_t hash = stack__hash_mix(0, length);
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, text + at, length - at < sizeof word ? length - at : sizeof word);
        hash = stack__hash_mix(hash, word);
    }
    return hash;
}

uint64_t stack__value_hash(const stack_tf_value *value)
{
    if (!value || value->state != STACK__VALUE_KNOWN)
        return value ? value->state : 0;
    stack_tf_kind kind = value->type->kind;
    if (kind == STACK_TF_STRING)
        return stack__hash_text(value->text, value->length);
    if (kind == STACK_TF_NUMBER)
        return stack__hash_mix(kind, stack__number_hash(value->text));

    uint64_t hash = stack__hash_mix(kind, value->length);
    for (size_t i = 0, count = stack__value_count(value); i < count; i++) {
        const stack_tf_value *child = value->children->at[i];
        uint64_t label = child->key ? stack__hash_text(child->key, child->place) : 0;
        hash += stack__hash_mix(kind == STACK_TF_SET ? 0 : label + i, stack__value_hash(child));
    }
    return hash;
}

static int compare_entries(const void *left, const void *right)
{
    const stack__index_entry *a = left, *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->value->place > b->value->place) - (a->value->place < b->value->place);
}

stack__index stack__index_build(stack__arena *arena, const stack_tf_value *container,
                                stack__index_hasher *hash, const void *context)
{
    size_t count = stack__value_count(container);
    return stack__index_of(arena, count ? container->children->at : NULL, count, hash, context);
}

stack__index stack__index_of(stack__arena *arena, stack_tf_value *const *values, size_t count,
                             stack__index_hasher *hash, const void *context)
{
    stack__index_entry *entries = stack__arena_array(arena, count, sizeof *entries);
    if (!entries)
        return (stack__index){0};
    for (size_t i = 0; i < count; i++) {
        entries[i].value = values[i];
        entries[i].hash = hash(context, entries[i].value);
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    return (stack__index){entries, entries + count};
}

stack__index_entry *stack__index_seek(stack__index index, uint64_t hash)
{
    stack__index_entry *low = index.entries, *high = index.end;
    while (low != high) {
        stack__index_entry *middle = low + (high - low) / 2;
        if (middle->hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t stack__hash_bytes(const void *context, const stack_tf_value *value)
{
    (void)context;
    return stack__value_hash(value);
}

bool stack__index_holds(stack__arena *arena, stack__index index, const stack_tf_value *value)
{
    uint64_t hash = stack__value_hash(value);
    for (const stack__index_entry *entry = stack__index_seek(index, hash);
         entry != index.end && entry->hash == hash; entry++)
        if (stack__value_equal(arena, value, entry->value))
            return true;
    return false;
}

bool stack__set_repeats_an_element(stack__arena *arena, const stack_tf_value *set)
{
    stack__index index = stack__index_build(arena, set, stack__hash_bytes, NULL);
    for (const stack__index_entry *entry = index.entries; entry != index.end; entry++)
        if (entry + 1 != index.end && entry->hash == entry[1].hash &&
            stack__value_equal(arena, entry->value, entry[1].value))
            return true;
    return false;
}

/* An author's set may repeat an element, so the lengths need not agree. */
static bool sets_equal(stack__arena *arena, const stack_tf_value *a, const stack_tf_value *b)
{
    stack__index index = stack__index_build(arena, b, stack__hash_bytes, NULL);
    size_t matched = 0;
    for (size_t i = 0; i < a->length; i++) {
        const stack_tf_value *element = a->children->at[i];
        uint64_t hash = stack__value_hash(element);
        bool found = false;
        for (stack__index_entry *entry = stack__index_seek(index, hash);
             entry != index.end && entry->hash == hash; entry++) {
            if (!stack__value_equal(arena, element, entry->value))
                continue;
            found = true;
            if (entry->taken)
                break;
            entry->taken = true;
            matched++;
        }
        if (!found)
            return false;
    }
    return matched == b->length;
}

bool stack__value_equal(stack__arena *arena, const stack_tf_value *a, const stack_tf_value *b)
{
    if (!a || !b || a->state != STACK__VALUE_KNOWN || b->state != STACK__VALUE_KNOWN)
        return (!a || a->state == STACK__VALUE_NULL) && (!b || b->state == STACK__VALUE_NULL);
    stack_tf_kind kind = a->type->kind;
    if (kind != b->type->kind)
        return false;
    if (kind == STACK_TF_NUMBER)
        return stack__number_equal(a->text, b->text);
    if (kind == STACK_TF_SET)
        return sets_equal(arena, a, b);
    if (a->length != b->length)
        return false;
    if (kind == STACK_TF_STRING)
        return memcmp(a->text, b->text, a->length) == 0;

    for (size_t i = 0, count = stack__value_count(a); i < count; i++) {
        const stack_tf_value *left = a->children->at[i], *right = b->children->at[i];
        if (left->key != right->key &&
            stack__text_compare(left->key, left->place, right->key, right->place) != 0)
            return false;
        if (!stack__value_equal(arena, left, right))
            return false;
    }
    return true;
}
