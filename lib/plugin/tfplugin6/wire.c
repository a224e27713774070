#include "plugin/tfplugin6/wire.h"

#include "plugin/engine/shape.h"
#include "plugin/value/codec.h"

#include <string.h>

void *stack__wire_new(stack_tf_call *call, const ProtobufCMessageDescriptor *descriptor)
{
    void *message = stack__arena_alloc(&call->scope.arena, descriptor->sizeof_message);
    if (message)
        protobuf_c_message_init(descriptor, message);
    return message;
}

void *stack__wire_list(stack_tf_call *call, size_t count)
{
    return stack__arena_array(&call->scope.arena, count, sizeof(void *));
}

char *stack__wire_text(const char *text)
{
    const union {
        const char *given;
        char *wanted;
    } same = {text ? text : ""};
    return same.wanted;
}

ProtobufCBinaryData stack__wire_type(stack_tf_call *call, const stack__type *type)
{
    stack__buffer json = {0};
    call->scope.arena.failed |= !stack__type_write_json(&json, type);
    ProtobufCBinaryData bytes = {
        json.length, (uint8_t *)stack__arena_copy(&call->scope.arena, json.data, json.length)};
    stack__buffer_free(&json);
    return bytes;
}

bool stack__wire_read_into(stack_tf_call *call, stack_tf_value *value,
                           const Stack__Wire__Value *message)
{
    if (!value)
        return false;
    if (!message || message->msgpack.len == 0 ||
        stack__value_from_msgpack(value, message->msgpack.data, message->msgpack.len))
        return true;
    stack__diagnose_misfit(call, "Value cannot be read", "");
    return false;
}

static stack_tf_value *read_value(stack_tf_call *call, const stack__type *type,
                                  const Stack__Wire__Value *message)
{
    stack_tf_value *value = stack__value_new(&call->scope, type);
    return stack__wire_read_into(call, value, message) ? value : NULL;
}

stack_tf_value *stack__wire_read_object(stack_tf_call *call, const Stack__Wire__Value *message)
{
    return read_value(call, call->entity->root.type, message);
}

void stack__wire_read_meta(stack_tf_call *call, const Stack__Wire__Value *message)
{
    const stack__attribute *root = &call->session->model->meta.root;
    stack_tf_value *meta = root->count ? read_value(call, root->type, message) : NULL;
    stack__shape_apply_defaults(call, root, meta);
    call->meta = meta;
}

void stack__wire_read_identity(stack_tf_call *call, const Stack__Wire__Identity *message)
{
    if (message && call->entity->identity)
        call->identity = read_value(call, call->entity->identity, message->data);
}

void stack__wire_read_capabilities(stack_tf_call *call,
                                   const Stack__Wire__ClientCapabilities *message)
{
    call->deferral_allowed = message && message->deferral_allowed;
    call->write_only_allowed = message && message->write_only_allowed;
}

void stack__wire_read_private(stack_tf_call *call, ProtobufCBinaryData bytes)
{
    stack_tf_set_private(call, bytes.data, bytes.len);
}

Stack__Wire__Value *stack__wire_self(stack_tf_call *call)
{
    return stack__wire_value(call, call->self ? call->self : stack__call_new_object(call));
}

Stack__Wire__Identity *stack__wire_identity(stack_tf_call *call)
{
    Stack__Wire__Identity *message =
        stack__value_count(call->identity) ? STACK__WIRE_NEW(call, identity) : NULL;
    if (message)
        message->data = stack__wire_value(call, call->identity);
    return message;
}

Stack__Wire__Deferred *stack__wire_deferred(stack_tf_call *call)
{
    Stack__Wire__Deferred *message = call->deferred ? STACK__WIRE_NEW(call, deferred) : NULL;
    if (message)
        message->reason = (int32_t)call->deferred;
    return message;
}

ProtobufCBinaryData stack__wire_private(const stack_tf_call *call)
{
    return (ProtobufCBinaryData){call->private_length,
                                 (uint8_t *)stack__wire_text(call->private_data)};
}

/* A set's elements have no address, and neither has a key that protobuf-c would cut at a NUL. */
static bool is_addressable(const stack_tf_value *child)
{
    stack_tf_kind container = child->parent->type->kind;
    if (!child->key)
        return container != STACK_TF_SET;
    return stack__kind_is_keyed(container) && strlen(child->key) == child->place;
}

static Stack__Wire__Step *write_step(stack_tf_call *call, const stack_tf_value *child)
{
    Stack__Wire__Step *step = STACK__WIRE_NEW(call, step);
    if (step && !child->key) {
        step->selector_case = STACK__WIRE__STEP__SELECTOR_INDEX;
        step->index = child->place;
    } else if (step && child->parent->type->kind == STACK_TF_MAP) {
        step->selector_case = STACK__WIRE__STEP__SELECTOR_KEY;
        step->key = stack__wire_text(child->key);
    } else if (step) {
        step->selector_case = STACK__WIRE__STEP__SELECTOR_ATTRIBUTE;
        step->attribute = stack__wire_text(child->key);
    }
    return step;
}

Stack__Wire__Path *stack__wire_path(stack_tf_call *call, const stack_tf_value *value)
{
    size_t depth = 0;
    for (const stack_tf_value *at = value; at && at->parent; at = at->parent) {
        depth++;
        if (!is_addressable(at)) {
            value = at->parent;
            depth = 0;
        }
    }
    const stack__wire_transport *transport = call->transport;
    size_t outer = transport && transport->paths_need_config;
    Stack__Wire__Path *path = depth ? STACK__WIRE_NEW(call, path) : NULL;
    if (!path || !(path->steps = stack__wire_list(call, outer + depth)))
        return NULL;
    path->n_steps = outer + depth;
    for (; depth > 0; value = value->parent)
        path->steps[outer + --depth] = write_step(call, value);
    if (outer && (path->steps[0] = STACK__WIRE_NEW(call, step)) != NULL) {
        path->steps[0]->selector_case = STACK__WIRE__STEP__SELECTOR_ATTRIBUTE;
        path->steps[0]->attribute = stack__wire_text("config");
    }
    return path;
}

Stack__Wire__Diagnostic **stack__wire_diagnostics(stack_tf_call *call, size_t *count)
{
    Stack__Wire__Diagnostic **list = stack__wire_list(call, call->errors + call->warnings);
    *count = 0;
    for (const stack__diagnostic *next = call->diagnostics; list && next; next = next->next) {
        Stack__Wire__Diagnostic *message = STACK__WIRE_NEW(call, diagnostic);
        if (!message)
            break;
        message->severity =
            next->is_error ? STACK__WIRE__SEVERITY__ERROR : STACK__WIRE__SEVERITY__WARNING;
        message->summary = stack__wire_text(next->summary);
        message->detail = stack__wire_text(next->detail);
        message->path = stack__wire_path(call, next->at);
        list[(*count)++] = message;
    }
    return list;
}
