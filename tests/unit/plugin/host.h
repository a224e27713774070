/* Stands in for Terraform: sends protobuf requests to a provider in this process. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include "plugin/rpc/call.h"
#include "plugin/tfplugin6/service.h"
#include "tfplugin6.pb-c.h"
#include "trees.h"

/* Every request shares it, so the messages of streams gather in its `queued`. */
extern stack__rpc_call *host_transport;

void host_start(const stack_tf_provider *provider);
void host_stop(void);

stack__buffer host_encode(const ProtobufCMessage *message);
stack__rpc_status host_exchange(const char *method, stack__buffer *request, stack__buffer *reply);

/* The results of these live in the test's scope. */
const void *host_call(const char *method, const ProtobufCMessage *request,
                      const ProtobufCMessageDescriptor *reply_type);
#define HOST_CALL(method, request, reply) \
    host_call(method, &(request).base, &stack__wire__##reply##__descriptor)
Stack__Wire__Value *host_pack(const stack_tf_value *value);
const stack_tf_value *host_unpack(const char *type, const Stack__Wire__Value *message);

#endif
