/* From a reply to its bytes. A value is encoded straight into them, since a large one would
 * otherwise be in memory three times: as a tree, as msgpack and in the reply. */
#include "plugin/tfplugin6/wire.h"
#include "plugin/value/codec.h"

/* Its address stands in a message for the bytes of the value. */
typedef struct stack__wire_pending {
    const struct stack__wire_pending *next;
    const stack_tf_value *value;
} stack__wire_pending;

typedef struct packer {
    ProtobufCBuffer base;
    stack__buffer *out;
    const stack__wire_pending *values;
} packer;

Stack__Wire__Value *stack__wire_value(stack_tf_call *call, const stack_tf_value *value)
{
    if (!value)
        return NULL;
    Stack__Wire__Value *message = STACK__WIRE_NEW(call, value);
    stack__wire_pending *pending = stack__arena_alloc(&call->scope.arena, sizeof *pending);
    if (!message || !pending)
        return NULL;
    *pending = (stack__wire_pending){call->pending, value};
    call->pending = pending;
    message->msgpack = (ProtobufCBinaryData){stack__value_msgpack_size(value), (uint8_t *)pending};
    return message;
}

static void append(ProtobufCBuffer *buffer, size_t length, const uint8_t *bytes)
{
    const packer *self = (const packer *)buffer;
    const stack__wire_pending *pending = self->values;
    while (pending && (const uint8_t *)pending != bytes)
        pending = pending->next;
    if (pending)
        stack__value_append_msgpack(self->out, pending->value);
    else
        stack__buffer_append(self->out, bytes, length);
}

bool stack__wire_pack(stack__buffer *out, const ProtobufCMessage *message,
                      const stack_tf_call *owner)
{
    if (stack__buffer_reserve(out, protobuf_c_message_get_packed_size(message))) {
        packer self = {{append}, out, owner ? owner->pending : NULL};
        protobuf_c_message_pack_to_buffer(message, &self.base);
    }
    return !out->failed;
}
