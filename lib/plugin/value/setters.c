/* The public functions that write values. */
#include "plugin/value/codec.h"
#include "plugin/value/misuse.h"
#include "plugin/value/number.h"
#include "util/base/utf8.h"

#include <inttypes.h>
#include <string.h>

static stack__arena *arena_of(const stack_tf_value *value)
{
    return &stack__value_scope(value)->arena;
}

static bool report_unless(bool succeeded, const stack_tf_value *value)
{
    if (!succeeded)
        stack__misuse_misfit(value);
    return succeeded;
}

static bool make_known(stack_tf_value *container)
{
    return container->state == STACK__VALUE_KNOWN ||
           report_unless(stack__value_open(arena_of(container), container, 0), container);
}

/* An "any" that holds nothing becomes an object or a tuple by being written in. */
static void offer_type(stack_tf_value *value, bool fits, stack_tf_kind kind)
{
    if (!fits && value->dynamic && value->state != STACK__VALUE_KNOWN)
        value->type = stack__type_growing(kind);
}

stack_tf_value *stack_tf_edit_key(stack_tf_value *value, const char *key, size_t length)
{
    if (!value)
        return NULL;
    offer_type(value, stack__kind_is_keyed(value->type->kind), STACK_TF_OBJECT);
    if (!stack__kind_is_keyed(value->type->kind)) {
        stack__misuse_wrong_type(value, "object or map");
        return NULL;
    }
    if (!key || !stack__utf8_valid(key, length)) {
        stack__value_misuse(value, "was given a key that is NULL or not valid UTF-8");
        return NULL;
    }
    if (!make_known(value))
        return NULL;

    stack_tf_value *child = value->type->element ? NULL : stack__value_find(value, key, length);
    if (child)
        return child;
    if (value->type->element || stack__value_let_grow(value)) {
        child = stack__value_insert(arena_of(value), value, key, length);
        report_unless(child != NULL, value);
    } else {
        const char *name = stack__arena_copy(arena_of(value), key, length);
        stack__misuse_no_attribute(value, name ? name : "");
    }
    return child;
}

stack_tf_value *stack_tf_edit(stack_tf_value *value, const char *name)
{
    return name ? stack_tf_edit_key(value, name, strlen(name)) : value;
}

stack_tf_value *stack_tf_edit_at(stack_tf_value *value, size_t index)
{
    if (!value || (value->type->count && !make_known(value)))
        return NULL;
    if (index < stack__value_count(value))
        return value->children->at[index];
    stack__value_misuse(value, "has no element at position %zu", index);
    return NULL;
}

stack_tf_value *stack_tf_append(stack_tf_value *value, const char *name)
{
    value = stack_tf_edit(value, name);
    if (!value)
        return NULL;
    bool is_collection = value->type->kind == STACK_TF_LIST || value->type->kind == STACK_TF_SET;
    offer_type(value, is_collection, STACK_TF_TUPLE);
    if (!is_collection && !(value->type->kind == STACK_TF_TUPLE && stack__value_let_grow(value))) {
        stack__misuse_wrong_type(value, "list or set");
        return NULL;
    }
    if (!make_known(value))
        return NULL;
    stack_tf_value *element = stack__value_push(arena_of(value), value, NULL, 0);
    report_unless(element != NULL, value);
    return element;
}

/* The named value, null and ready to hold a primitive of the kind. */
static stack_tf_value *edit_primitive(stack_tf_value *value, const char *name, stack_tf_kind kind)
{
    value = stack_tf_edit(value, name);
    if (!value)
        return NULL;
    if (!value->dynamic && value->type->kind != kind) {
        stack__misuse_wrong_type(value, stack__kind_name(kind));
        return NULL;
    }
    stack__value_reset(value, STACK__VALUE_NULL);
    value->type = stack__type_simple(kind);
    return value;
}

static void hold_copy(stack_tf_value *value, const char *text, size_t length)
{
    const char *copy = stack__arena_copy(arena_of(value), text, length);
    report_unless(stack__value_hold_text(value, copy, length), value);
}

void stack_tf_set_text(stack_tf_value *value, const char *name, const char *text, size_t length)
{
    value = edit_primitive(value, name, STACK_TF_STRING);
    if (!value || !text)
        return;
    if (stack__utf8_valid(text, length))
        hold_copy(value, text, length);
    else
        stack__value_misuse(value, "was given text that is not valid UTF-8");
}

void stack_tf_set_lossy_text(stack_tf_value *value, const char *name, const char *bytes,
                             size_t length)
{
    value = edit_primitive(value, name, STACK_TF_STRING);
    if (!value || !bytes)
        return;
    if (stack__utf8_valid(bytes, length)) {
        hold_copy(value, bytes, length);
        return;
    }
    stack__buffer text = {0};
    if (stack__utf8_append_lossy(&text, bytes, length))
        hold_copy(value, text.data, text.length);
    else
        arena_of(value)->failed = true;
    stack__buffer_free(&text);
}

void stack_tf_set_string(stack_tf_value *value, const char *name, const char *text)
{
    stack_tf_set_text(value, name, text, text ? strlen(text) : 0);
}

void stack_tf_set_bool(stack_tf_value *value, const char *name, bool truth)
{
    value = edit_primitive(value, name, STACK_TF_BOOL);
    if (value)
        stack__value_hold_bool(value, truth);
}

void stack_tf_set_int(stack_tf_value *value, const char *name, int64_t number)
{
    value = edit_primitive(value, name, STACK_TF_NUMBER);
    const char *text = value ? stack__arena_format(arena_of(value), "%" PRId64, number) : NULL;
    if (text)
        stack__value_hold_text(value, text, strlen(text));
}

/* From 2^53 on every double is whole, and Terraform compares whole numbers by their value. */
static bool may_have_fraction(double number)
{
    return number > -0x1p53 && number < 0x1p53;
}

void stack_tf_set_double(stack_tf_value *value, const char *name, double number)
{
    value = stack_tf_edit(value, name);
    /* A number such as 1/3 has more digits than a double, and losing them would be a change. */
    if (stack_tf_kind_of(value, NULL) == STACK_TF_NUMBER && stack__double_is_finite(number) &&
        stack__value_double(value) == number)
        return;
    value = edit_primitive(value, NULL, STACK_TF_NUMBER);
    if (!value)
        return;
    if (!stack__double_is_finite(number)) {
        stack__value_misuse(
            value, "was given NaN or an infinity, and Terraform stores only finite numbers");
        return;
    }
    char text[STACK__DOUBLE_TEXT_SIZE];
    (may_have_fraction(number) ? stack__number_as_terraform : stack__number_from_double)(text,
                                                                                         number);
    /* As text, 0.1 stays 0.1 in Terraform's arithmetic. */
    if (stack__number_to_double(text) == number)
        hold_copy(value, text, strlen(text));
    else
        report_unless(stack__value_hold_double(arena_of(value), value, number), value);
}

static void end_refill(stack_tf_value *value, stack_tf_value *old, stack__refill how)
{
    stack__scope *scope = stack__value_scope(value);
    if (scope->arena.failed || (how == STACK__REFILL_WITH_MISFIT && !scope->refilled))
        stack__value_take_over(value, old);
    else if (scope->refilled)
        scope->refilled(scope, value, old, how);
}

void stack_tf_set_json(stack_tf_value *value, const char *name, const char *json)
{
    value = stack_tf_edit(value, name);
    if (!value)
        return;
    stack__json parsed = {0};
    stack__json_error error;
    if (json && !stack__json_parse(&parsed, json, strlen(json), &error)) {
        stack__value_misuse(value, "was given text that is not JSON: %s, at byte %zu", error.reason,
                            error.offset);
        return;
    }
    stack_tf_value old = *value;
    if (!report_unless(stack__value_from_json(value, parsed, STACK__JSON_REPLY), value))
        end_refill(value, &old, STACK__REFILL_WITH_MISFIT);
    else
        end_refill(value, &old, json ? STACK__REFILL_WITH_JSON : STACK__REFILL_WITHOUT_TEXT);
}

static bool lies_inside(const stack_tf_value *value, const stack_tf_value *container)
{
    while (value && value != container)
        value = value->parent;
    return value != NULL;
}

void stack_tf_set_value(stack_tf_value *value, const char *name, const stack_tf_value *source)
{
    if (value && lies_inside(value, source)) {
        /* Otherwise the copy would see itself being made. */
        source = stack__value_clone(stack__value_scope(value), source);
        if (!report_unless(source != NULL, value))
            return;
    }
    value = stack_tf_edit(value, name);
    if (!value)
        return;
    stack_tf_value old = *value;
    if (report_unless(stack__value_assign(arena_of(value), value, source), value))
        end_refill(value, &old, STACK__REFILL_WITH_COPY);
}

static void set_state(stack_tf_value *value, stack__value_state state)
{
    if (!value)
        return;
    stack__value_reset(value, state);
    if (value->dynamic)
        value->type = stack__type_simple(STACK__TYPE_ANY);
}

void stack_tf_set_null(stack_tf_value *value, const char *name)
{
    set_state(stack_tf_edit(value, name), STACK__VALUE_NULL);
}

void stack_tf_set_unknown(stack_tf_value *value, const char *name)
{
    set_state(stack_tf_edit(value, name), STACK__VALUE_UNKNOWN);
}

void stack_tf_set_empty(stack_tf_value *value, const char *name)
{
    value = stack_tf_edit(value, name);
    if (!value)
        return;
    if (value->type->kind < STACK_TF_LIST)
        stack__misuse_wrong_type(value, "a collection, tuple or object");
    else
        report_unless(stack__value_open(arena_of(value), value, 0), value);
}

void stack_tf_reserve(stack_tf_value *value, const char *name, size_t count)
{
    value = stack_tf_edit(value, name);
    if (value && value->state == STACK__VALUE_KNOWN && value->type->element)
        report_unless(stack__value_reserve(arena_of(value), value, count), value);
}
