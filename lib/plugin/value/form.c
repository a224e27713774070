#include "plugin/value/form.h"

#include "plugin/value/compare.h"
#include "plugin/value/nfc.h"
#include "plugin/value/number.h"

static bool is_null(const stack_tf_value *value)
{
    return !value || value->state == STACK__VALUE_NULL;
}

/* With `maps_too`, a map of empty values is empty. An API may drop such a map, but does not invent
 * one. */
static bool is_empty(const stack_tf_value *value, bool maps_too)
{
    if (!value || value->state != STACK__VALUE_KNOWN)
        return is_null(value);
    stack_tf_kind kind = value->type->kind;
    if (kind == STACK_TF_NUMBER)
        return stack__number_equal(value->text, "0");
    if (kind != STACK_TF_OBJECT && !(kind == STACK_TF_MAP && maps_too))
        return value->length == 0;
    for (size_t i = 0; i < value->length; i++)
        if (!is_empty(value->children->at[i], maps_too))
            return false;
    return true;
}

bool stack__form_is_empty(const stack_tf_value *value)
{
    return is_empty(value, false);
}

void stack__form_make_empty(stack__arena *arena, stack_tf_value *value)
{
    stack_tf_kind kind = value->type->kind;
    if (kind == STACK_TF_STRING)
        stack__value_hold_text(value, "", 0);
    else if (kind == STACK_TF_NUMBER)
        stack__value_hold_text(value, "0", 1);
    else if (kind == STACK_TF_BOOL)
        stack__value_hold_bool(value, false);
    else if (value->type->element)
        stack__value_open(arena, value, 0);
}

static uint64_t hash_normal_text(stack__arena *arena, const char *text, size_t length)
{
    stack__text normal = stack__nfc_normalize(arena, text, length);
    return stack__hash_text(normal.data, normal.length);
}

/* Inside "any" a tuple may stand for a set, so there the order cannot count. */
static uint64_t hash_form(stack__arena *arena, const stack_tf_value *value, bool inside_any)
{
    if (value->state != STACK__VALUE_KNOWN)
        return value->state;
    stack_tf_kind kind = value->type->kind;
    if (stack__kind_is_primitive(kind) && is_empty(value, false))
        return 0;
    if (kind == STACK_TF_STRING)
        return hash_normal_text(arena, value->text, value->length);
    if (stack__kind_is_primitive(kind))
        return stack__value_hash(value);

    inside_any |= value->dynamic;
    uint64_t hash = 0;
    for (size_t i = 0; i < value->length; i++) {
        const stack_tf_value *child = value->children->at[i];
        uint64_t part = hash_form(arena, child, inside_any);
        if (!child->key)
            hash += stack__hash_mix(inside_any || kind == STACK_TF_SET ? 0 : i, part);
        else if (part)
            hash += stack__hash_mix(hash_normal_text(arena, child->key, child->place), part);
    }
    return hash;
}

uint64_t stack__form_hash(stack__arena *arena, const stack_tf_value *value)
{
    return value ? hash_form(arena, value, false) : 0;
}

typedef struct hashing {
    stack__arena *arena;
} hashing;

static uint64_t hash_element(const void *context, const stack_tf_value *element)
{
    return hash_form(((const hashing *)context)->arena, element, true);
}

static bool set_echoes(stack__arena *arena, const stack_tf_value *given, const stack_tf_value *echo,
                       stack__form_leeway leeway)
{
    const hashing context = {arena};
    stack__index index = stack__index_build(arena, echo, hash_element, &context);
    for (size_t i = 0; i < given->length; i++) {
        const stack_tf_value *element = given->children->at[i];
        uint64_t hash = hash_element(&context, element);
        stack__index_entry *entry = stack__index_seek(index, hash);
        while (entry != index.end && entry->hash == hash &&
               (entry->taken || !stack__form_echoes(arena, element, entry->value, leeway)))
            entry++;
        if (entry == index.end || entry->hash != hash)
            return false;
        entry->taken = true;
    }
    return true;
}

bool stack__form_echoes(stack__arena *arena, const stack_tf_value *given,
                        const stack_tf_value *echo, stack__form_leeway leeway)
{
    if (!given || !echo || given->state != STACK__VALUE_KNOWN ||
        echo->state != STACK__VALUE_KNOWN) {
        if (leeway == STACK__FORM_OF_EMPTIES)
            return is_empty(given, true) && is_empty(echo, false);
        return is_null(given) && is_null(echo);
    }
    stack_tf_kind kind = given->type->kind;
    if (stack__kind_is_primitive(kind))
        return stack__value_equal(arena, given, echo);
    if (stack__kind_is_keyed(kind)
            ? !stack__kind_is_keyed(echo->type->kind)
            : !stack__kind_is_sequence(echo->type->kind) || given->length != echo->length)
        return false;
    if (kind == STACK_TF_SET)
        return set_echoes(arena, given, echo, leeway);

    size_t found = 0;
    for (size_t i = 0; i < given->length; i++) {
        const stack_tf_value *child = given->children->at[i];
        const stack_tf_value *other = stack__value_counterpart(echo, child);
        found += other != NULL;
        if (!stack__form_echoes(arena, child, other, leeway))
            return false;
    }
    return found == echo->length && (leeway == STACK__FORM_OF_EMPTIES || found == given->length);
}

/* Whether the value can take the type and lose nothing. */
static bool fits(const stack_tf_value *value, const stack__type *type)
{
    if (value->state != STACK__VALUE_KNOWN)
        return true;
    stack_tf_kind kind = value->type->kind;
    if (stack__kind_is_primitive(kind) || type->kind < STACK_TF_LIST)
        return kind == type->kind;
    if (stack__kind_is_keyed(kind) != stack__kind_is_keyed(type->kind) ||
        (!type->element && type->count != value->length))
        return false;
    for (size_t i = 0; i < value->length; i++) {
        const stack_tf_value *child = value->children->at[i];
        const stack__type *wanted = type->element;
        if (!wanted) {
            const stack__type_field *member =
                child->key ? stack__type_member(type, child->key, child->place) : &type->members[i];
            wanted = member ? member->type : NULL;
        }
        if (!wanted || !fits(child, wanted))
            return false;
    }
    return true;
}

/* A value of type "any" that has really changed keeps its type if it can, so that a plan shows only
 * the change. */
static void restore_type(stack__arena *arena, stack_tf_value *echo, const stack__type *type)
{
    /* A set would lose an element that stands twice, and with it the change. */
    if (stack__value_count(echo) == 0 || !fits(echo, type) ||
        (type->kind == STACK_TF_SET && stack__set_repeats_an_element(arena, echo)))
        return;
    const stack_tf_value untyped = *echo;
    echo->type = type;
    echo->dynamic = false;
    stack__value_assign(arena, echo, &untyped);
    echo->dynamic = true;
}

void stack__form_restore(stack__arena *arena, stack_tf_value *echo, const stack_tf_value *given)
{
    if (!given || given->state == STACK__VALUE_UNKNOWN)
        return;
    if (stack__form_echoes(arena, given, echo, STACK__FORM_OF_EMPTIES)) {
        stack__value_assign(arena, echo, given);
    } else if (echo->dynamic) {
        restore_type(arena, echo, given->type);
    } else if (echo->type->kind != STACK_TF_SET) {
        for (size_t i = 0; i < stack__value_count(echo); i++) {
            stack_tf_value *child = echo->children->at[i];
            stack__form_restore(arena, child, stack__value_counterpart(given, child));
        }
    }
}
