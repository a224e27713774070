#include "plugin/value/codec.h"

#include "plugin/value/number.h"

#include <string.h>

typedef struct misfit {
    const stack_tf_value *at;
    const char *reason;
} misfit;

typedef struct reader {
    stack__arena *arena;
    stack__json_dialect dialect;
    misfit *first; /* In a reply. */
} reader;

static bool read_value(const reader *in, stack_tf_value *value, stack__json json);

static bool wrong_kind(const reader *in, const stack_tf_value *value, stack__json json)
{
    return stack__misfit(value,
                         stack__arena_format(in->arena, "has the type %s, but the JSON is %s",
                                             stack__kind_name(value->type->kind),
                                             stack__json_kind_name(json.kind)));
}

static bool read_bool(const reader *in, stack_tf_value *value, stack__json json)
{
    bool converts = in->dialect != STACK__JSON_PLAIN;
    if (json.kind == STACK__JSON_TRUE ||
        (converts && (stack__json_is(json, "true") || stack__json_is(json, "1"))))
        stack__value_hold_bool(value, true);
    else if (json.kind == STACK__JSON_FALSE ||
             (converts && (stack__json_is(json, "false") || stack__json_is(json, "0"))))
        stack__value_hold_bool(value, false);
    else
        return wrong_kind(in, value, json);
    return true;
}

/* In a string, Terraform also takes a plus sign, leading zeros and a point at either end. */
static const char *tidy_number(stack__arena *arena, const char *text)
{
    const char *sign = *text == '-' ? "-" : "";
    text += *text == '-' || *text == '+';
    size_t whole = strspn(text, STACK__DIGITS), zeros = strspn(text, "0");
    const char *rest = text + whole;
    size_t fraction = *rest == '.' ? strspn(rest + 1, STACK__DIGITS) : 0;
    if (whole + fraction == 0)
        return "";
    return stack__arena_format(arena, "%s%s%.*s%s", sign, whole == zeros ? "0" : "",
                               (int)(whole - zeros), text + zeros,
                               rest + (*rest == '.' && fraction == 0));
}

static bool read_text(const reader *in, stack_tf_value *value, stack__json json)
{
    bool is_number = value->type->kind == STACK_TF_NUMBER;
    bool exact = json.kind == (is_number ? STACK__JSON_NUMBER : STACK__JSON_STRING);
    if (!exact && (in->dialect == STACK__JSON_PLAIN || json.kind >= STACK__JSON_ARRAY))
        return wrong_kind(in, value, json);
    size_t length = json.length;
    const char *text = json.kind == STACK__JSON_STRING
                           ? stack__json_decode(in->arena, json, &length)
                           : stack__arena_copy(in->arena, json.text, length);
    if (text && !exact && in->dialect == STACK__JSON_REPLY && length == strlen(text)) {
        if (is_number)
            text = tidy_number(in->arena, text);
        else if (stack__number_valid(text, length))
            text = stack__number_spell_out(in->arena, text);
        length = text ? strlen(text) : 0;
    }
    if (text && is_number && !stack__number_valid(text, length))
        return exact ? stack__misfit(value, "has an exponent of more than five digits")
                     : wrong_kind(in, value, json);
    return stack__value_hold_text(value, text, length);
}

/* After a value has failed to be read: whether the reader goes on without it. */
static bool pass_over(const reader *in, stack_tf_value *value)
{
    if (in->dialect != STACK__JSON_REPLY || in->arena->failed)
        return false;
    const stack__scope *scope = stack__value_scope(value);
    if (!in->first->at)
        *in->first = (misfit){scope->misfit_at, scope->misfit_reason};
    stack__value_reset(value, STACK__VALUE_UNKNOWN);
    if (value->dynamic)
        value->type = stack__type_simple(STACK__TYPE_ANY);
    return true;
}

static bool read_object(const reader *in, stack_tf_value *value, stack__json json)
{
    const stack__type *type = value->type;
    stack__json *found = stack__arena_array(in->arena, type->count, sizeof *found);
    if (!found || !stack__value_open(in->arena, value, 0))
        return false;
    for (stack__json key, item = {0}; stack__json_next(json, &key, &item);) {
        size_t length;
        const char *name = stack__json_decode(in->arena, key, &length);
        if (!name)
            return false;
        const stack__type_field *member = stack__type_member(type, name, length);
        if (member)
            found[member - type->members] = item;
    }
    for (size_t i = 0; i < type->count; i++) {
        stack_tf_value *child = value->children->at[i];
        bool predates = found[i].kind == STACK__JSON_ABSENT && in->dialect == STACK__JSON_STORED;
        if (predates ? !stack__value_assign(in->arena, child, type->members[i].fallback)
                     : !read_value(in, child, found[i]) && !pass_over(in, child))
            return false;
    }
    return true;
}

static bool read_elements(const reader *in, stack_tf_value *value, stack__json json)
{
    stack_tf_kind kind = value->type->kind;
    size_t count = stack__json_count(json), position = 0;
    if (kind == STACK_TF_TUPLE && count != value->type->count)
        return stack__misfit(value, "is a tuple of another length than the JSON");
    if (!stack__value_open(in->arena, value, count))
        return false;
    for (stack__json key, item = {0}; stack__json_next(json, &key, &item); position++) {
        size_t length = 0;
        const char *name = NULL;
        if (kind == STACK_TF_MAP && !(name = stack__json_decode(in->arena, key, &length)))
            return false;
        stack_tf_value *child = kind == STACK_TF_TUPLE
                                    ? value->children->at[position]
                                    : stack__value_push(in->arena, value, name, length);
        if (!child || !read_value(in, child, item))
            return false;
    }
    return kind != STACK_TF_MAP || stack__value_sort(in->arena, value);
}

/* Gives a value of type "any" its type, and unwraps its JSON. */
static bool read_type(const reader *in, stack_tf_value *value, stack__json *json)
{
    int depth_left = stack__value_depth_left(value);
    const stack__type *type;
    if (in->dialect != STACK__JSON_STORED || json->kind <= STACK__JSON_NULL) {
        type = stack__type_infer(in->arena, *json, depth_left);
    } else {
        type = stack__type_from_json(in->arena, stack__json_get(*json, "type"), depth_left);
        *json = stack__json_get(*json, "value");
    }
    if (!type)
        return stack__misfit(value, "has no valid type, or is nested more than 100 levels deep");
    value->type = type;
    return true;
}

/* Some APIs send "" for a number or bool that is not set, and PHP and Erlang write an empty map as
 * []. */
static bool stands_for_nothing(stack_tf_kind kind, stack__json json)
{
    if (stack__kind_is_keyed(kind))
        return json.kind == STACK__JSON_ARRAY && stack__json_count(json) == 0;
    return (kind == STACK_TF_NUMBER || kind == STACK_TF_BOOL) && stack__json_is(json, "");
}

static bool read_value(const reader *in, stack_tf_value *value, stack__json json)
{
    stack__value_reset(value, STACK__VALUE_NULL);
    if (value->dynamic && !read_type(in, value, &json))
        return false;
    stack_tf_kind kind = value->type->kind;
    if (json.kind <= STACK__JSON_NULL)
        return true;
    if (in->dialect == STACK__JSON_REPLY && stands_for_nothing(kind, json))
        return !stack__kind_is_keyed(kind) || stack__value_open(in->arena, value, 0);
    if (stack__kind_is_primitive(kind))
        return (kind == STACK_TF_BOOL ? read_bool : read_text)(in, value, json);
    if (kind == STACK__TYPE_ANY ||
        json.kind != (stack__kind_is_keyed(kind) ? STACK__JSON_OBJECT : STACK__JSON_ARRAY))
        return wrong_kind(in, value, json);
    return kind == STACK_TF_OBJECT ? read_object(in, value, json) : read_elements(in, value, json);
}

bool stack__value_from_json(stack_tf_value *value, stack__json json, stack__json_dialect dialect)
{
    misfit first = {0};
    const reader in = {&stack__value_scope(value)->arena, dialect, &first};
    if (!read_value(&in, value, json) && !pass_over(&in, value))
        return false;
    return !first.at || stack__misfit(first.at, first.reason);
}

bool stack__value_to_json(stack__buffer *out, const stack_tf_value *value)
{
    stack_tf_kind kind = value->type->kind;
    if (value->state == STACK__VALUE_UNKNOWN)
        return stack__misfit(value, "is unknown, which JSON cannot express");
    if (value->state == STACK__VALUE_NULL)
        return stack__json_emit(out, "null");
    if (kind == STACK_TF_STRING)
        return stack__json_emit_string(out, value->text, value->length);
    if (kind == STACK_TF_BOOL)
        return stack__json_emit(out, value->length ? "true" : "false");
    if (kind == STACK_TF_NUMBER)
        return stack__number_is_finite(value->text)
                   ? stack__json_emit(out, "%s", value->text)
                   : stack__misfit(value, "is infinite, which JSON cannot express");

    stack__json_emit(out, stack__kind_is_keyed(kind) ? "{" : "[");
    for (size_t i = 0; i < value->length; i++) {
        const stack_tf_value *child = value->children->at[i];
        if (child->key)
            stack__json_emit_key(out, child->key, child->place);
        if (!stack__value_to_json(out, child))
            return false;
    }
    return stack__buffer_byte(out, stack__kind_is_keyed(kind) ? '}' : ']');
}
