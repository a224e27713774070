#include "plugin/rest/declared/fill.h"

#include <string.h>

stack__json stack__rest_parse(const stack_rest_reply *reply)
{
    stack__json json;
    return stack__json_parse(&json, reply->body, reply->length, NULL) ? json : (stack__json){0};
}

stack__json stack__rest_pick(stack_tf_call *call, stack__json json, const char *field)
{
    for (const char *at = field; at;) {
        size_t length = strcspn(at, ".");
        const char *key = stack__arena_copy(&call->scope.arena, at, length);
        /* A key may hold a dot itself, as "@odata.nextLink" does. */
        stack__json whole = stack__json_get(json, at);
        if (whole.kind != STACK__JSON_ABSENT || !key || !at[length])
            return whole;
        json = stack__json_get(json, key);
        at += length + 1;
    }
    return json;
}

const char *stack__rest_json_text(stack_tf_call *call, stack__json json)
{
    if (json.kind == STACK__JSON_STRING)
        return stack__json_decode(&call->scope.arena, json, NULL);
    if (json.kind <= STACK__JSON_NULL || json.kind >= STACK__JSON_ARRAY)
        return NULL;
    return stack__arena_copy(&call->scope.arena, json.text, json.length);
}

static stack__json member_for(const stack__rest_field *field, stack__json object)
{
    return field->is_read ? stack__json_get(object, field->wire_name) : (stack__json){0};
}

bool stack__rest_shows_object(const stack__rest_model *rest, stack__json json)
{
    for (size_t i = 0; i < rest->root.attribute->count; i++)
        if (member_for(&rest->root.children[i], json).kind > STACK__JSON_NULL)
            return true;
    return false;
}

/* Copies one nested object with the attributes' names for keys. */
static void rename_object(stack__buffer *out, const stack__rest_field *field, stack__json json);

/* JSON of another shape is copied as it is, for the setter to report. */
static void rename_value(stack__buffer *out, const stack__rest_field *field, stack__json json)
{
    if (!field->children || json.kind < STACK__JSON_ARRAY) {
        stack__json_emit_copy(out, (stack__json){0}, json);
    } else if (!field->attribute->type->element) {
        rename_object(out, field, json);
    } else {
        bool is_keyed = json.kind == STACK__JSON_OBJECT;
        stack__json_emit(out, is_keyed ? "{" : "[");
        for (stack__json key = {0}, item = {0}; stack__json_next(json, &key, &item);) {
            if (is_keyed)
                stack__json_emit_copy(out, key, (stack__json){0});
            rename_object(out, field, item);
        }
        stack__buffer_byte(out, is_keyed ? '}' : ']');
    }
}

static void rename_object(stack__buffer *out, const stack__rest_field *field, stack__json json)
{
    if (json.kind != STACK__JSON_OBJECT) {
        stack__json_emit_copy(out, (stack__json){0}, json);
        return;
    }
    stack__json_emit(out, "{");
    for (size_t i = 0; i < field->attribute->count; i++) {
        const stack__rest_field *child = &field->children[i];
        const char *name = child->attribute->declared.name;
        stack__json member = member_for(child, json);
        if (member.kind != STACK__JSON_ABSENT) {
            stack__json_emit_key(out, name, strlen(name));
            rename_value(out, child, member);
        }
    }
    stack__buffer_byte(out, '}');
}

/* NULL for an attribute that a data source lacks, or takes as an argument. */
static stack_tf_value *target_of(const stack_tf_call *call, const stack__rest_field *field,
                                 const stack_tf_value *object)
{
    const char *name = field->attribute->declared.name;
    stack_tf_value *target = stack__value_find(object, name, strlen(name));
    bool is_argument = call->entity->kind == STACK__DATA_SOURCE && field->is_in_path &&
                       !stack_tf_is_null(target, NULL);
    return is_argument ? NULL : target;
}

/* Returns whether `json` had the attribute. */
static bool fill(stack_tf_call *call, const stack__rest_field *field, stack_tf_value *target,
                 stack__json json)
{
    stack__json member = member_for(field, json);
    if (member.kind == STACK__JSON_ABSENT || (member.kind == STACK__JSON_NULL && field->is_in_path))
        return false;
    stack__buffer renamed = {0};
    rename_value(&renamed, field, member);
    if (renamed.failed)
        call->scope.arena.failed = true;
    else
        stack_tf_set_json(target, NULL, renamed.data);
    stack__buffer_free(&renamed);
    return true;
}

void stack__rest_fill_one(stack_tf_call *call, const stack__rest_field *field,
                          stack_tf_value *object, stack__json json)
{
    fill(call, field, target_of(call, field, object), json);
}

void stack__rest_fill_given(stack_tf_call *call, const stack__rest_model *rest,
                            stack_tf_value *object, stack__json json)
{
    for (size_t i = 0; i < rest->root.attribute->count; i++)
        stack__rest_fill_one(call, &rest->root.children[i], object, json);
}

void stack__rest_fill_whole(stack_tf_call *call, const stack__rest_model *rest,
                            stack_tf_value *object, stack__json json)
{
    for (size_t i = 0; i < rest->root.attribute->count; i++) {
        const stack__rest_field *field = &rest->root.children[i];
        stack_tf_value *target = target_of(call, field, object);
        bool stays = !field->is_read || (field->is_in_path && stack_tf_is_known(target, NULL));
        /* The setter keeps a LOCAL value, and the form of an empty one. */
        if (!fill(call, field, target, json) && !stays)
            stack_tf_set_json(target, NULL, "null");
    }
}
