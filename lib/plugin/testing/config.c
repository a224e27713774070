/* Makes of JSON the value that Terraform would make of a block. */
#include "plugin/testing/testing.h"

#include "plugin/value/codec.h"
#include "plugin/value/nfc.h"

#include <string.h>

#define LATER "(known after apply)"

static const char invalid[] = "Invalid configuration";

typedef struct reader {
    stack_tf_test *test;
    stack__arena *arena;
    bool final;
} reader;

static bool refuse(const reader *in, const stack_tf_value *at, const char *reason)
{
    return reason &&
           stack__test_fail(in->test, invalid, "%s %s.", stack__test_path(in->test, at), reason);
}

static bool report_misfit(const reader *in)
{
    const stack__scope *scope = in->test->scope;
    return !in->arena->failed && refuse(in, scope->misfit_at, scope->misfit_reason);
}

static bool is_later(stack__json json)
{
    return json.kind == STACK__JSON_OBJECT && stack__json_count(json) == 1 &&
           stack__json_get(json, LATER).kind != STACK__JSON_ABSENT;
}

/* The keys inside an "any" become part of its type, so they are put in NFC before it is read.
 * False for a value inside it that is known after apply. */
static bool rewrite(stack__arena *arena, stack__buffer *out, stack__json json)
{
    if (json.kind < STACK__JSON_ARRAY) {
        stack__json_emit_copy(out, (stack__json){0}, json);
        return true;
    }
    bool is_object = json.kind == STACK__JSON_OBJECT, plain = !is_later(json);
    stack__json_emit(out, is_object ? "{" : "[");
    for (stack__json key, item = {0}; plain && stack__json_next(json, &key, &item);) {
        stack__text name = {0};
        if (is_object && (name.data = stack__json_decode(arena, key, &name.length)) != NULL) {
            name = stack__nfc_normalize(arena, name.data, name.length);
            stack__json_emit_key(out, name.data, name.length);
        }
        plain = rewrite(arena, out, item);
    }
    stack__buffer_byte(out, is_object ? '}' : ']');
    return plain;
}

static bool read_any(const reader *in, stack_tf_value *value, stack__json json)
{
    stack__buffer text = {0};
    bool read = rewrite(in->arena, &text, json) ||
                refuse(in, value, "has the type any, so only all of it can be " LATER);
    in->arena->failed |= text.failed;
    read = read && !in->arena->failed && stack__json_parse(&json, text.data, text.length, NULL) &&
           (stack__value_from_json(value, json, STACK__JSON_PLAIN) || report_misfit(in));
    stack__buffer_free(&text);
    return read;
}

/* `attribute` is that of the value or of the collection around it; NULL inside a plain type. */
static bool read_value(const reader *in, const stack__attribute *attribute, stack_tf_value *value,
                       stack__json json);

static bool read_members(const reader *in, const stack__attribute *attribute,
                         stack_tf_value *object, stack__json json)
{
    for (stack__json key, item = {0}; stack__json_next(json, &key, &item);) {
        size_t length;
        const char *name = stack__json_decode(in->arena, key, &length);
        if (!name || !stack__value_find(object, name, length))
            return name && refuse(in, object,
                                  stack__arena_format(in->arena, "has no attribute \"%s\"", name));
    }
    for (size_t i = 0; i < object->length; i++) {
        stack_tf_value *member = object->children->at[i];
        const stack__attribute *child =
            attribute && attribute->object ? &attribute->children[i] : NULL;
        stack__json item = stack__json_get(json, member->key);
        if (!child && item.kind == STACK__JSON_ABSENT)
            return refuse(in, member, "is missing; its type needs it, if only as null");
        if (!read_value(in, child, member, item))
            return false;
    }
    return true;
}

static bool read_elements(const reader *in, const stack__attribute *attribute,
                          stack_tf_value *value, stack__json json)
{
    stack_tf_kind kind = value->type->kind;
    if (kind == STACK_TF_TUPLE && stack__json_count(json) != value->length)
        return refuse(in, value, "is a tuple of another length than the JSON");
    size_t position = 0;
    for (stack__json key, item = {0}; stack__json_next(json, &key, &item); position++) {
        size_t length = 0;
        const char *name = NULL;
        if (kind == STACK_TF_MAP && !(name = stack__json_decode(in->arena, key, &length)))
            return false;
        stack_tf_value *element = kind == STACK_TF_TUPLE
                                      ? value->children->at[position]
                                      : stack__value_push(in->arena, value, name, length);
        if (!element)
            return report_misfit(in);
        if (attribute && stack__attribute_has_flag(attribute, STACK_TF_BLOCK) &&
            (item.kind == STACK__JSON_NULL || is_later(item)))
            return refuse(in, element, "is a block, so it must be an object of arguments");
        if (!read_value(in, attribute, element, item))
            return false;
    }
    return true;
}

static bool is_never_null(const stack__attribute *attribute, const stack_tf_value *value)
{
    return attribute &&
           (stack__attribute_has_flag(attribute, STACK_TF_GROUP) ||
            (stack__attribute_has_flag(attribute, STACK_TF_BLOCK) && value->type->element));
}

static bool read_value(const reader *in, const stack__attribute *attribute, stack_tf_value *value,
                       stack__json json)
{
    if (value->parent && is_later(json)) {
        if (in->final)
            return read_value(in, attribute, value, stack__json_get(json, LATER));
        stack__value_reset(value, STACK__VALUE_UNKNOWN);
        return true;
    }
    stack_tf_kind kind = value->type->kind;
    bool given = json.kind > STACK__JSON_NULL;
    if (!given && !is_never_null(attribute, value))
        return true;
    if (value->dynamic)
        return read_any(in, value, json);
    /* This dialect converts primitives as Terraform does, and words the error for the rest. */
    if (given &&
        (stack__kind_is_primitive(kind) ||
         json.kind != (stack__kind_is_keyed(kind) ? STACK__JSON_OBJECT : STACK__JSON_ARRAY)))
        return stack__value_from_json(value, json, STACK__JSON_STORED) || report_misfit(in);
    if (!stack__value_open(in->arena, value, 0))
        return report_misfit(in);
    return kind == STACK_TF_OBJECT ? read_members(in, attribute, value, json)
                                   : read_elements(in, attribute, value, json);
}

const stack_tf_value *stack__test_read_config(stack_tf_test *test, const stack__attribute *root,
                                              const char *json, bool final)
{
    const reader in = {.test = test, .arena = &test->scope->arena, .final = final};
    stack_tf_value *config = stack__value_new(test->scope, root->type);
    stack__json parsed = {0};
    stack__json_error error;
    if (json && !stack__json_parse(&parsed, json, strlen(json), &error))
        stack__test_fail(test, invalid, "It is not JSON: %s, at line %zu, column %zu.",
                         error.reason, error.line, error.column);
    else if (parsed.kind != STACK__JSON_OBJECT)
        stack__test_fail(test, invalid, "It must be a JSON object, such as {}.");
    else if (config && read_value(&in, root, config, parsed)) {
        stack__test_normalise(in.arena, config);
        return config;
    }
    return NULL;
}

/* ---- A function's arguments ---- */

static bool check_count(stack_tf_test *test, const stack__entity *function, size_t given)
{
    size_t count = function->root.count;
    bool variadic = count && stack__attribute_has_flag(stack__entity_parameter(function, count - 1),
                                                       STACK_TF_VARIADIC);
    return (variadic ? given >= count - 1 : given == count) ||
           stack__test_fail(test, "Wrong number of arguments", "%s takes %s%zu, but was given %zu.",
                            function->name, variadic ? "at least " : "", count - variadic, given);
}

/* Terraform refuses a null itself, before it calls the provider. */
static bool copy_argument(stack_tf_test *test, stack__buffer *out,
                          const stack__attribute *parameter, stack__json argument)
{
    stack__json_emit_copy(out, (stack__json){0}, argument);
    return argument.kind != STACK__JSON_NULL ||
           stack__attribute_has_flag(parameter, STACK_TF_OPTIONAL) ||
           stack__test_fail(test, "Invalid function argument", "`%s` must not be null.",
                            parameter->declared.name);
}

static bool name_arguments(stack_tf_test *test, stack__buffer *out, const stack__entity *function,
                           stack__json arguments)
{
    stack__json key, item = {0};
    const stack__attribute *parameter;
    stack__json_emit(out, "{");
    for (size_t i = 0; (parameter = stack__entity_parameter(function, i)) != NULL; i++) {
        bool variadic = stack__attribute_has_flag(parameter, STACK_TF_VARIADIC);
        stack__json_emit_key(out, parameter->declared.name, strlen(parameter->declared.name));
        if (variadic)
            stack__json_emit(out, "[");
        for (bool wanted = true; wanted && stack__json_next(arguments, &key, &item);
             wanted = variadic)
            if (!copy_argument(test, out, parameter, item))
                return false;
        if (variadic)
            stack__buffer_byte(out, ']');
    }
    test->scope->arena.failed |= !stack__buffer_byte(out, '}');
    return !out->failed;
}

const stack_tf_value *stack__test_read_arguments(stack_tf_test *test, const stack__entity *function,
                                                 const char *json)
{
    stack__json parsed = {0};
    if (!json || !stack__json_parse(&parsed, json, strlen(json), NULL) ||
        parsed.kind != STACK__JSON_ARRAY) {
        stack__test_fail(test, "Invalid arguments", "They must be a JSON array, such as [].");
        return NULL;
    }
    stack__buffer named = {0};
    const stack_tf_value *arguments = NULL;
    if (check_count(test, function, stack__json_count(parsed)) &&
        name_arguments(test, &named, function, parsed))
        arguments = stack__test_read_config(test, &function->root, named.data, true);
    stack__buffer_free(&named);
    return arguments;
}
