#include "host.h"

#include <stdio.h>

stack__rpc_call *host_transport;

static stack__model model;
static stack__rpc_service service;
static void *session;

void host_start(const stack_tf_provider *provider)
{
    bool built = stack__model_build(&model, provider);
    ck_assert_msg(built, "%s", stack__buffer_text(&model.mistakes));
    service = stack__tfplugin6_service(&model);
    session = service.open_session(service.context);
    host_transport = stack__rpc_call_new(&service);
    ck_assert_ptr_nonnull(host_transport);
}

void host_stop(void)
{
    stack__rpc_call_free(host_transport);
    service.close_session(session);
    stack__model_free(&model);
}

stack__buffer host_encode(const ProtobufCMessage *message)
{
    stack__buffer bytes = {0};
    ck_assert(stack__buffer_reserve(&bytes, protobuf_c_message_get_packed_size(message)));
    bytes.length = protobuf_c_message_pack(message, (uint8_t *)bytes.data);
    return bytes;
}

stack__rpc_status host_exchange(const char *method, stack__buffer *request, stack__buffer *reply)
{
    char path[100];
    snprintf(path, sizeof path, "/tfplugin6.Provider/%s", method);
    return service.handle(session, service.find(path), host_transport, request, reply);
}

static void *from_scope(void *unused, size_t size)
{
    (void)unused;
    return stack__arena_alloc(&test_scope.arena, size);
}

static void keep(void *unused, void *memory)
{
    (void)unused, (void)memory;
}

const void *host_call(const char *method, const ProtobufCMessage *request,
                      const ProtobufCMessageDescriptor *reply_type)
{
    stack__buffer sent = host_encode(request), received = {0};
    ck_assert_int_eq(host_exchange(method, &sent, &received), STACK__RPC_OK);
    ProtobufCAllocator allocator = {from_scope, keep, NULL};
    const void *reply = protobuf_c_message_unpack(reply_type, &allocator, received.length,
                                                  (uint8_t *)received.data);
    stack__buffer_free(&received);
    ck_assert_ptr_nonnull(reply);
    return reply;
}

Stack__Wire__Value *host_pack(const stack_tf_value *value)
{
    Stack__Wire__Value *message = from_scope(NULL, sizeof *message);
    stack__wire__value__init(message);
    message->msgpack.data = stack__value_to_msgpack(value, &message->msgpack.len);
    return message;
}

const stack_tf_value *host_unpack(const char *type, const Stack__Wire__Value *message)
{
    stack_tf_value *value = null_of(type);
    ck_assert(stack__value_from_msgpack(value, message->msgpack.data, message->msgpack.len));
    return value;
}
