/* The public functions that read values. */
#include "plugin/value/codec.h"
#include "plugin/value/compare.h"
#include "plugin/value/misuse.h"
#include "plugin/value/number.h"

#include <string.h>

const stack_tf_value *stack_tf_get(const stack_tf_value *value, const char *name)
{
    if (!value || !name)
        return value;
    const stack__type *type = value->type;
    size_t length = strlen(name);
    const stack_tf_value *child = stack__value_find(value, name, length);
    if (child)
        return child;

    const stack__type *child_type =
        type->element ? type->element : stack__type_simple(STACK__TYPE_ANY);
    if (type->kind == STACK_TF_OBJECT && !type->element) {
        const stack__type_field *member = stack__type_member(type, name, length);
        if (!member) {
            if (type->declared)
                stack__misuse_no_attribute(value, name);
            return NULL;
        }
        child_type = member->type;
    } else if (!stack__kind_is_keyed(type->kind) && type->kind != STACK__TYPE_ANY) {
        stack__misuse_wrong_type(value, "object or map");
        return NULL;
    }
    if (value->state == STACK__VALUE_KNOWN)
        return NULL;
    return stack__value_phantom(&stack__value_scope(value)->arena, value, child_type, name, length);
}

/* The named value, if it is known and of the kind. */
static const stack_tf_value *get_known(const stack_tf_value *value, const char *name,
                                       stack_tf_kind kind)
{
    value = stack_tf_get(value, name);
    if (!value || value->type->kind == STACK__TYPE_ANY)
        return NULL;
    if (value->type->kind != kind) {
        stack__misuse_wrong_type(value, stack__kind_name(kind));
        return NULL;
    }
    return value->state == STACK__VALUE_KNOWN ? value : NULL;
}

stack_tf_kind stack_tf_kind_of(const stack_tf_value *value, const char *name)
{
    value = stack_tf_get(value, name);
    if (!value || value->state == STACK__VALUE_NULL)
        return STACK_TF_NULL;
    return value->state == STACK__VALUE_UNKNOWN ? STACK_TF_UNKNOWN : value->type->kind;
}

bool stack_tf_is_null(const stack_tf_value *value, const char *name)
{
    return stack_tf_kind_of(value, name) == STACK_TF_NULL;
}

bool stack_tf_is_known(const stack_tf_value *value, const char *name)
{
    return !stack__value_first_unknown(stack_tf_get(value, name));
}

const char *stack_tf_string(const stack_tf_value *value, const char *name)
{
    value = get_known(value, name, STACK_TF_STRING);
    return value ? value->text : NULL;
}

size_t stack_tf_length(const stack_tf_value *value, const char *name)
{
    value = stack_tf_get(value, name);
    if (!value)
        return 0;
    if (value->type->kind != STACK_TF_NUMBER && value->type->kind != STACK_TF_BOOL)
        return value->length;
    stack__misuse_wrong_type(value, "string or a collection");
    return 0;
}

bool stack_tf_bool(const stack_tf_value *value, const char *name)
{
    value = get_known(value, name, STACK_TF_BOOL);
    return value && value->length;
}

int64_t stack_tf_int(const stack_tf_value *value, const char *name)
{
    value = get_known(value, name, STACK_TF_NUMBER);
    int64_t number = 0;
    if (!value || stack__number_to_int(value->text, &number))
        return number;
    stack__scope *scope = stack__value_scope(value);
    scope->invalid(scope, value, "must be a whole number that fits in 64 bits");
    return 0;
}

double stack_tf_double(const stack_tf_value *value, const char *name)
{
    value = get_known(value, name, STACK_TF_NUMBER);
    double number = value ? stack__value_double(value) : 0;
    if (!value || stack__double_is_finite(number) || !stack__number_is_finite(value->text))
        return number;
    stack__scope *scope = stack__value_scope(value);
    scope->invalid(scope, value, "is too large for a 64-bit floating-point number");
    return 0;
}

const char *stack_tf_json(const stack_tf_value *value, const char *name)
{
    value = stack_tf_get(value, name);
    if (!value)
        return "null";
    stack__arena *arena = &stack__value_scope(value)->arena;
    stack__buffer json = {0};
    const char *text = NULL;
    if (stack__value_to_json(&json, value))
        text = stack__arena_copy(arena, json.data, json.length);
    else if (json.failed)
        arena->failed = true;
    else
        stack__misuse_misfit(value);
    stack__buffer_free(&json);
    return text;
}

const stack_tf_value *stack_tf_at(const stack_tf_value *value, size_t index)
{
    if (index < stack__value_count(value))
        return value->children->at[index];
    if (!value || value->state != STACK__VALUE_KNOWN)
        return value && value->state == STACK__VALUE_UNKNOWN
                   ? stack__value_phantom(&stack__value_scope(value)->arena, value,
                                          stack__type_simple(STACK__TYPE_ANY), "", 0)
                   : NULL;
    stack__value_misuse(value, "has no element at position %zu", index);
    return NULL;
}

const char *stack_tf_key(const stack_tf_value *child, size_t *length)
{
    const char *key = child ? child->key : NULL;
    if (length)
        *length = key ? child->place : 0;
    return key;
}

bool stack_tf_equal(const stack_tf_value *a, const stack_tf_value *b)
{
    return (!a && !b) || stack__value_equal(&stack__value_scope(a ? a : b)->arena, a, b);
}
