/* Types as the protocol and the state write them: "string", ["map",T], ["object",{"a":T}]. */
#include "plugin/value/type.h"

typedef const stack__type *type_reader(stack__arena *arena, stack__json json, int depth_left);

static const char *json_name(stack_tf_kind kind)
{
    return kind == STACK__TYPE_ANY ? "dynamic" : stack__kind_name(kind);
}

/* An object type from a JSON object, or a tuple type from an array. */
static const stack__type *read_members(stack__arena *arena, stack__json json, int depth_left,
                                       type_reader *read_type)
{
    bool named = json.kind == STACK__JSON_OBJECT;
    if (depth_left <= 0)
        return NULL;
    stack__type *type = stack__type_with_members(arena, named ? STACK_TF_OBJECT : STACK_TF_TUPLE,
                                                 stack__json_count(json));
    if (!type)
        return NULL;
    stack__type_field *member = type->members;
    for (stack__json key, item = {0}; stack__json_next(json, &key, &item); member++) {
        member->name = named ? stack__json_decode(arena, key, &member->length) : NULL;
        member->type = read_type(arena, item, depth_left - 1);
        if (!member->type || (named && !member->name))
            return NULL;
    }
    if (named)
        stack__type_sort_members(type);
    return type;
}

const stack__type *stack__type_from_json(stack__arena *arena, stack__json json, int depth_left)
{
    for (stack_tf_kind kind = STACK__TYPE_ANY; kind <= STACK_TF_BOOL; kind++)
        if (kind != STACK_TF_UNKNOWN && stack__json_is(json, json_name(kind)))
            return stack__type_simple(kind);

    stack__json name = {0};
    if (depth_left <= 0 || json.kind != STACK__JSON_ARRAY || !stack__json_next(json, NULL, &name))
        return NULL;
    /* A third element, an object's optional attributes, says nothing about values. */
    stack__json inner = name;
    if (!stack__json_next(json, NULL, &inner))
        return NULL;
    for (stack_tf_kind kind = STACK_TF_LIST; kind <= STACK_TF_MAP; kind++)
        if (stack__json_is(name, json_name(kind)))
            return stack__type_collection(arena, kind,
                                          stack__type_from_json(arena, inner, depth_left - 1));
    if ((stack__json_is(name, "object") && inner.kind == STACK__JSON_OBJECT) ||
        (stack__json_is(name, "tuple") && inner.kind == STACK__JSON_ARRAY))
        return read_members(arena, inner, depth_left, stack__type_from_json);
    return NULL;
}

const stack__type *stack__type_infer(stack__arena *arena, stack__json json, int depth_left)
{
    switch (json.kind) {
    case STACK__JSON_STRING:
        return stack__type_simple(STACK_TF_STRING);
    case STACK__JSON_NUMBER:
        return stack__type_simple(STACK_TF_NUMBER);
    case STACK__JSON_TRUE:
    case STACK__JSON_FALSE:
        return stack__type_simple(STACK_TF_BOOL);
    case STACK__JSON_ARRAY:
    case STACK__JSON_OBJECT:
        return read_members(arena, json, depth_left, stack__type_infer);
    default:
        return stack__type_simple(STACK__TYPE_ANY);
    }
}

bool stack__type_write_json(stack__buffer *out, const stack__type *type)
{
    if (type->kind <= STACK_TF_BOOL)
        return stack__json_emit(out, "\"%s\"", json_name(type->kind));
    stack__json_emit(out, "[\"%s\"", json_name(type->kind));
    if (type->element) {
        stack__type_write_json(out, type->element);
        return stack__buffer_byte(out, ']');
    }
    bool named = type->kind == STACK_TF_OBJECT;
    stack__json_emit(out, named ? "{" : "[");
    for (size_t i = 0; i < type->count; i++) {
        const stack__type_field *member = &type->members[i];
        if (named)
            stack__json_emit_key(out, member->name, member->length);
        stack__type_write_json(out, member->type);
    }
    return stack__buffer_string(out, named ? "}]" : "]]");
}
