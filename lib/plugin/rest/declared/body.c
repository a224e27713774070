#include "plugin/rest/declared/body.h"

#include "plugin/value/codec.h"
#include "plugin/value/compare.h"
#include "plugin/value/misuse.h"

#include <string.h>

/* A child of a container, as the API knows it. */
typedef struct part {
    const stack__rest_field *field;
    stack__text key;
    bool is_member; /* It is an attribute, and not an element. */
} part;

static part part_at(const stack__rest_field *field, const stack_tf_value *container, size_t index)
{
    const stack_tf_value *child = container->children->at[index];
    if (!field->children || container->type->kind != STACK_TF_OBJECT)
        return (part){field, {child->key, child->key ? child->place : 0}, false};
    field = &field->children[index];
    return (part){field, stack__text_from(field->wire_name), true};
}

static bool is_known(const stack_tf_value *value)
{
    return value && value->state == STACK__VALUE_KNOWN;
}

static void write_value(stack__buffer *out, const stack__rest_field *field,
                        const stack_tf_value *value)
{
    if (!field->children || !is_known(value)) {
        if (!stack__value_to_json(out, value) && !out->failed)
            stack__misuse_misfit(value);
        return;
    }
    bool is_keyed = stack__kind_is_keyed(value->type->kind);
    stack__json_emit(out, is_keyed ? "{" : "[");
    for (size_t i = 0; i < value->length; i++) {
        const stack_tf_value *child = value->children->at[i];
        part it = part_at(field, value, i);
        if (it.is_member && !(it.field->is_sent && is_known(child)))
            continue;
        if (is_keyed)
            stack__json_emit_key(out, it.key.data, it.key.length);
        write_value(out, it.field, child);
    }
    stack__buffer_byte(out, is_keyed ? '}' : ']');
}

/* What is not sent, such as a computed value inside a list, makes no difference. */
static bool is_sent_alike(stack__arena *arena, const stack__rest_field *field,
                          const stack_tf_value *value, const stack_tf_value *before)
{
    if (stack__value_equal(arena, value, before))
        return true;
    if (!field->children || !before)
        return false;
    stack__buffer now = {0}, then = {0};
    write_value(&now, field, value);
    write_value(&then, field, before);
    return stack__text_order(stack__arena_take(arena, &now), stack__arena_take(arena, &then)) == 0;
}

static bool can_merge(const stack_tf_value *value)
{
    return is_known(value) && stack__kind_is_keyed(value->type->kind);
}

/* Both can merge. Returns whether the patch that it wrote changes anything. */
static bool write_patch(stack__buffer *out, const stack__rest_field *field,
                        const stack_tf_value *value, const stack_tf_value *before)
{
    stack__arena *arena = &stack__value_scope(value)->arena;
    stack__json_emit(out, "{");
    size_t empty = out->length;
    for (size_t i = 0; i < value->length; i++) {
        const stack_tf_value *child = value->children->at[i];
        const stack_tf_value *old = stack__value_counterpart(before, child);
        part it = part_at(field, value, i);
        if (!it.field->is_sent || child->state == STACK__VALUE_UNKNOWN ||
            is_sent_alike(arena, it.field, child, old))
            continue;
        size_t start = out->length;
        stack__json_emit_key(out, it.key.data, it.key.length);
        if (!can_merge(child) || !can_merge(old))
            write_value(out, it.field, child);
        else if (!write_patch(out, it.field, child, old))
            stack__buffer_truncate(out, start);
    }
    for (size_t i = 0; i < before->length; i++) {
        const stack_tf_value *old = before->children->at[i];
        if (!stack__value_counterpart(value, old)) {
            stack__json_emit_key(out, old->key, old->place);
            stack__json_emit(out, "null");
        }
    }
    bool changes = out->length > empty;
    stack__buffer_byte(out, '}');
    return changes;
}

/* Returns how many objects it opened. */
static size_t open_envelope(stack__buffer *out, const char *envelope)
{
    size_t depth = 0;
    for (const char *at = envelope; at; depth++) {
        size_t length = strcspn(at, ".");
        stack__json_emit(out, "{");
        stack__json_emit_key(out, at, length);
        at = at[length] ? at + length + 1 : NULL;
    }
    return depth;
}

static const char *finish(stack_tf_call *call, stack__buffer *out, size_t depth)
{
    while (depth-- > 0)
        stack__buffer_byte(out, '}');
    stack__text body = stack__arena_take(&call->scope.arena, out);
    return stack_tf_failed(call) ? NULL : body.data;
}

const char *stack__rest_whole_body(stack_tf_call *call, const stack__rest_model *rest,
                                   const stack_tf_value *object)
{
    stack__buffer out = {0};
    size_t depth = open_envelope(&out, rest->declared->request_envelope);
    write_value(&out, &rest->root, object);
    return finish(call, &out, depth);
}

const char *stack__rest_patch_body(stack_tf_call *call, const stack__rest_model *rest,
                                   const stack_tf_value *object, const stack_tf_value *before)
{
    stack__buffer out = {0};
    size_t depth = open_envelope(&out, rest->declared->request_envelope);
    bool changes = write_patch(&out, &rest->root, object, before);
    const char *body = finish(call, &out, depth);
    return body && !changes ? "" : body;
}
