/* Between a call and protobuf messages. What is made here belongs to the call; when memory runs
 * out it is NULL or empty, and the service then sends an error in place of the whole reply. */
#ifndef STACK_PLUGIN_TFPLUGIN6_WIRE_H
#define STACK_PLUGIN_TFPLUGIN6_WIRE_H

#include "plugin/engine/engine.h"
#include "tfplugin6.pb-c.h"

/* What is known of the Terraform at the other end of one connection. */
typedef struct stack__wire_peer {
    stack__session *session;
    /* Since 1.16 it puts `config` before the paths of ListResource's diagnostics, though not before
     * those of ValidateListResourceConfig. */
    atomic_bool completes_list_paths;
} stack__wire_peer;

/* A call's `transport`. */
typedef struct stack__wire_transport {
    struct stack__rpc_call *rpc;
    stack__wire_peer *peer;
    bool paths_need_config; /* They start at a list block, and not at the `config` inside it. */
} stack__wire_transport;

void *stack__wire_new(stack_tf_call *call, const ProtobufCMessageDescriptor *descriptor);
#define STACK__WIRE_NEW(call, name) stack__wire_new(call, &stack__wire__##name##__descriptor)

/* Room for `count` pointers to messages. */
void *stack__wire_list(stack_tf_call *call, size_t count);
/* protobuf-c wants mutable text, which it does not change. NULL gives "". */
char *stack__wire_text(const char *text);
ProtobufCBinaryData stack__wire_type(stack_tf_call *call, const stack__type *type);

/* A message that only stack__wire_pack can read; `value` must not change until then. */
Stack__Wire__Value *stack__wire_value(stack_tf_call *call, const stack_tf_value *value);
/* Appends the message's bytes. `owner` is the call that made its values, or NULL if it has none. */
bool stack__wire_pack(stack__buffer *out, const ProtobufCMessage *message,
                      const stack_tf_call *owner);

/* Reading. A value that does not decode fails the call; a missing one is null. */
bool stack__wire_read_into(stack_tf_call *call, stack_tf_value *value,
                           const Stack__Wire__Value *message);
stack_tf_value *stack__wire_read_object(stack_tf_call *call, const Stack__Wire__Value *message);
void stack__wire_read_meta(stack_tf_call *call, const Stack__Wire__Value *message);
void stack__wire_read_identity(stack_tf_call *call, const Stack__Wire__Identity *message);
void stack__wire_read_capabilities(stack_tf_call *call,
                                   const Stack__Wire__ClientCapabilities *message);
void stack__wire_read_private(stack_tf_call *call, ProtobufCBinaryData bytes);

/* Writing the call's results. */
Stack__Wire__Value *stack__wire_self(stack_tf_call *call);
Stack__Wire__Identity *stack__wire_identity(stack_tf_call *call);
Stack__Wire__Deferred *stack__wire_deferred(stack_tf_call *call);
ProtobufCBinaryData stack__wire_private(const stack_tf_call *call);
/* NULL for a root. */
Stack__Wire__Path *stack__wire_path(stack_tf_call *call, const stack_tf_value *value);
Stack__Wire__Diagnostic **stack__wire_diagnostics(stack_tf_call *call, size_t *count);

/* The methods. Each gets the request and an empty reply, of the types in the service's table. */
typedef void stack__wire_method(stack_tf_call *call, const void *request, void *reply);

stack__wire_method stack__tfplugin6_get_metadata, stack__tfplugin6_get_schema,
    stack__tfplugin6_get_functions, stack__tfplugin6_get_identity_schemas;
stack__wire_method stack__tfplugin6_validate_provider, stack__tfplugin6_configure,
    stack__tfplugin6_validate, stack__tfplugin6_read_data, stack__tfplugin6_open,
    stack__tfplugin6_renew, stack__tfplugin6_close, stack__tfplugin6_function;
stack__wire_method stack__tfplugin6_upgrade_state, stack__tfplugin6_upgrade_identity,
    stack__tfplugin6_read, stack__tfplugin6_plan, stack__tfplugin6_apply, stack__tfplugin6_import,
    stack__tfplugin6_move, stack__tfplugin6_generate;
stack__wire_method stack__tfplugin6_validate_subject, stack__tfplugin6_plan_action;
/* These two send messages of their own before the reply. */
stack__wire_method stack__tfplugin6_invoke, stack__tfplugin6_list;

#endif
