/* The methods that answer with a stream: invoking an action, and listing resources. */
#include "plugin/engine/action.h"
#include "plugin/engine/list.h"
#include "plugin/rpc/rpc.h"
#include "plugin/tfplugin6/wire.h"

static bool send_message(const stack_tf_call *call, const ProtobufCMessage *message,
                         const stack_tf_call *owner)
{
    const stack__wire_transport *transport = call->transport;
    stack__buffer bytes = {0};
    stack__wire_pack(&bytes, message, owner);
    bool sent = stack__rpc_send(transport->rpc, &bytes);
    stack__buffer_free(&bytes);
    return sent;
}

static void send_progress(stack_tf_call *call, const char *line)
{
    Stack__Wire__Progress progress;
    Stack__Wire__ActionEvent event;
    stack__wire__progress__init(&progress);
    stack__wire__action_event__init(&event);
    progress.line = stack__wire_text(line);
    event.progress = &progress;
    send_message(call, &event.base, NULL);
}

void stack__tfplugin6_invoke(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Subject *in = request;
    (void)reply;
    call->config = stack__wire_read_object(call, in->value);
    call->show_progress = send_progress;
    if (!stack_tf_failed(call))
        stack__action_invoke(call);
}

static bool send_result(stack_tf_call *call, stack_tf_call *result, const char *display_name)
{
    Stack__Wire__ListEvent event;
    stack__wire__list_event__init(&event);
    event.identity = stack__wire_identity(result);
    event.display_name = stack__wire_text(display_name);
    if (result->self)
        event.object = stack__wire_self(result);
    /* Terraform stops reading at its limit, so warnings cannot wait for the end. */
    if (call->diagnostics)
        event.diagnostics = stack__wire_diagnostics(call, &event.n_diagnostics);
    call->diagnostics = NULL;
    call->diagnostics_end = &call->diagnostics;
    call->scope.arena.failed |= result->scope.arena.failed;
    return !call->scope.arena.failed && send_message(call, &event.base, result);
}

void stack__tfplugin6_list(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__List *in = request;
    (void)reply;
    call->config = stack__wire_read_object(call, in->config);
    if (!stack_tf_failed(call))
        stack__list_resources(call, in->limit, in->whole_objects, send_result);
}
