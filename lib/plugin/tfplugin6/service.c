/* The method table, and what all methods share: unpacking, the entity, diagnostics, packing. */
#include "plugin/tfplugin6/service.h"

#include "plugin/tfplugin6/wire.h"

#include <stdlib.h>
#include <string.h>

#define SERVICE "/tfplugin6.Provider/"

typedef struct method {
    const char *name;
    const ProtobufCMessageDescriptor *request, *reply;
    /* Unless it is STACK__PROVIDER, the request's `type_name` names an entity of this kind. */
    stack__entity_kind subject;
    stack__wire_method *serve;
} method;

#define METHOD(name, request, reply, subject, serve)                                      \
    {                                                                                     \
        name, &stack__wire__##request##__descriptor, &stack__wire__##reply##__descriptor, \
            STACK__##subject, stack__tfplugin6_##serve                                    \
    }

static const method methods[] = {
    METHOD("GetMetadata", empty, metadata_reply, PROVIDER, get_metadata),
    METHOD("GetProviderSchema", empty, schema_reply, PROVIDER, get_schema),
    METHOD("GetFunctions", empty, functions_reply, PROVIDER, get_functions),
    METHOD("GetResourceIdentitySchemas", empty, identity_schemas_reply, PROVIDER,
           get_identity_schemas),
    METHOD("ValidateProviderConfig", validate_provider, validate_provider_reply, PROVIDER,
           validate_provider),
    METHOD("ConfigureProvider", configure, diagnostics, PROVIDER, configure),
    METHOD("ValidateResourceConfig", configured_block, diagnostics, RESOURCE, validate),
    METHOD("UpgradeResourceState", upgrade, upgrade_state_reply, RESOURCE, upgrade_state),
    METHOD("UpgradeResourceIdentity", upgrade, upgrade_identity_reply, RESOURCE, upgrade_identity),
    METHOD("ReadResource", read, read_reply, RESOURCE, read),
    METHOD("PlanResourceChange", plan, plan_reply, RESOURCE, plan),
    METHOD("ApplyResourceChange", apply, apply_reply, RESOURCE, apply),
    METHOD("ImportResourceState", import, import_reply, RESOURCE, import),
    METHOD("MoveResourceState", move, move_reply, RESOURCE, move),
    METHOD("GenerateResourceConfig", subject, generate_reply, RESOURCE, generate),
    METHOD("ValidateDataResourceConfig", configured_block, diagnostics, DATA_SOURCE, validate),
    METHOD("ReadDataSource", read_data, read_data_reply, DATA_SOURCE, read_data),
    METHOD("ValidateEphemeralResourceConfig", configured_block, diagnostics, EPHEMERAL, validate),
    METHOD("OpenEphemeralResource", configured_block, open_reply, EPHEMERAL, open),
    METHOD("RenewEphemeralResource", lease, renew_reply, EPHEMERAL, renew),
    METHOD("CloseEphemeralResource", lease, diagnostics, EPHEMERAL, close),
    METHOD("CallFunction", call, call_reply, FUNCTION, function),
    METHOD("ValidateActionConfig", subject, diagnostics, ACTION, validate_subject),
    METHOD("PlanAction", configured_block, plan_action_reply, ACTION, plan_action),
    METHOD("InvokeAction", subject, action_event, ACTION, invoke),
    METHOD("ValidateListResourceConfig", subject, diagnostics, LIST, validate_subject),
    METHOD("ListResource", list, list_event, LIST, list),
};

static const void *find_method(const char *path)
{
    if (strncmp(path, SERVICE, strlen(SERVICE)) != 0)
        return NULL;
    for (size_t i = 0; i < sizeof methods / sizeof methods[0]; i++)
        if (strcmp(path + strlen(SERVICE), methods[i].name) == 0)
            return &methods[i];
    return NULL;
}

static bool streams(const void *found)
{
    const method *called = found;
    return called->serve == stack__tfplugin6_invoke || called->serve == stack__tfplugin6_list;
}

static void *allocate(void *arena, size_t size)
{
    return stack__arena_unzeroed(arena, size);
}

static void leave_to_arena(void *arena, void *memory)
{
    (void)arena;
    (void)memory;
}

static const ProtobufCFieldDescriptor *field_of(const ProtobufCMessage *message, const char *name)
{
    return protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
}

static bool find_entity(stack_tf_call *call, stack__entity_kind kind,
                        const ProtobufCMessage *request)
{
    if (kind == STACK__PROVIDER)
        return true;
    const char *name;
    memcpy(&name, (const char *)request + field_of(request, "type_name")->offset, sizeof name);
    const stack__entity *entity = stack__model_find(call->session->model, kind, name);
    if (entity)
        call->entity = entity;
    else
        stack_tf_error(call, NULL, "Unknown type",
                       "This version of the provider has no %s named \"%.200s\".",
                       stack__entity_kind_name(kind), name);
    return entity != NULL;
}

/* A function has one error, at an argument, in place of diagnostics. */
static void attach_function_error(stack_tf_call *call, Stack__Wire__CallReply *reply)
{
    const stack__diagnostic *first = call->diagnostics;
    while (first && !first->is_error)
        first = first->next;
    Stack__Wire__CallError *error = first ? STACK__WIRE_NEW(call, call_error) : NULL;
    if (!error)
        return;
    /* Terraform adds the full stop. */
    size_t length = strlen(first->detail);
    length -= length && first->detail[length - 1] == '.';
    error->text = stack__wire_text(stack_tf_format(call, "%s%s%.*s", first->summary,
                                                   length ? ": " : "", (int)length, first->detail));
    error->argument = stack__function_argument_position(call, first->at);
    if (error->argument >= 0)
        error->culprit_case = STACK__WIRE__CALL_ERROR__CULPRIT_ARGUMENT;
    reply->error = error;
}

static void attach_diagnostics(stack_tf_call *call, ProtobufCMessage *reply)
{
    if (reply->descriptor == &stack__wire__action_event__descriptor) {
        Stack__Wire__ActionEvent *last = (Stack__Wire__ActionEvent *)reply;
        if ((last->completed = STACK__WIRE_NEW(call, diagnostics)) == NULL)
            return;
        reply = &last->completed->base;
    }
    const ProtobufCFieldDescriptor *field = field_of(reply, "diagnostics");
    if (!field) {
        attach_function_error(call, (Stack__Wire__CallReply *)reply);
        return;
    }
    size_t count;
    Stack__Wire__Diagnostic **list = stack__wire_diagnostics(call, &count);
    memcpy((char *)reply + field->offset, &list, sizeof list);
    memcpy((char *)reply + field->quantifier_offset, &count, sizeof count);
}

static stack__rpc_status pack(stack_tf_call *call, ProtobufCMessage *reply, stack__buffer *out)
{
    if (reply)
        attach_diagnostics(call, reply);
    return !call->scope.arena.failed && stack__wire_pack(out, reply, call)
               ? STACK__RPC_OK
               : STACK__RPC_RESOURCE_EXHAUSTED;
}

/* Says so in a reply of its own, made with fresh memory. */
static stack__rpc_status report_exhaustion(stack__session *session, const method *called,
                                           stack__buffer *out)
{
    stack_tf_call call;
    stack__call_start(&call, session);
    stack_tf_error(&call, NULL, "Out of memory",
                   "The provider ran out of memory in %s, or reached its limit of 1 GiB for one "
                   "request. Make the values smaller, or lower -parallelism.",
                   called->name);
    stack__rpc_status status = pack(&call, stack__wire_new(&call, called->reply), out);
    stack__call_end(&call);
    return status;
}

static int cancel_fd(void *transport)
{
    return stack__rpc_cancel_fd(((const stack__wire_transport *)transport)->rpc);
}

static bool paths_need_config(const method *called, stack__wire_peer *peer)
{
    return called->subject == STACK__LIST &&
           (called->serve != stack__tfplugin6_list || !atomic_load(&peer->completes_list_paths));
}

static stack__rpc_status handle(void *connection, const void *found, stack__rpc_call *rpc,
                                stack__buffer *in, stack__buffer *out)
{
    const method *called = found;
    stack__wire_peer *peer = connection;
    stack__wire_transport transport = {rpc, peer, paths_need_config(called, peer)};
    stack_tf_call call;
    stack__call_start(&call, peer->session);
    call.transport = &transport;
    call.cancel_fd = cancel_fd;

    ProtobufCAllocator allocator = {allocate, leave_to_arena, &call.scope.arena};
    const ProtobufCMessage *request = protobuf_c_message_unpack(
        called->request, &allocator, in->length, (const uint8_t *)stack__buffer_text(in));
    stack__buffer_free(in);
    ProtobufCMessage *reply = stack__wire_new(&call, called->reply);

    stack__rpc_status status = STACK__RPC_INVALID_ARGUMENT;
    if (request && reply && find_entity(&call, called->subject, request)) {
        stack_tf_log(&call, STACK_TF_LOG_TRACE, "%s", called->name);
        called->serve(&call, request, reply);
        stack__call_release(&call);
    }
    if (request || call.scope.arena.failed)
        status = pack(&call, reply, out);
    stack__call_end(&call);
    return status == STACK__RPC_RESOURCE_EXHAUSTED ? report_exhaustion(peer->session, called, out)
                                                   : status;
}

static void *open_session(void *model)
{
    stack__wire_peer *peer = malloc(sizeof *peer);
    if (peer && (peer->session = stack__session_new(model)) != NULL) {
        atomic_init(&peer->completes_list_paths, false);
        return peer;
    }
    free(peer);
    return NULL;
}

static void close_session(void *connection)
{
    stack__wire_peer *peer = connection;
    if (peer)
        stack__session_free(peer->session);
    free(peer);
}

stack__rpc_service stack__tfplugin6_service(stack__model *model)
{
    return (stack__rpc_service){.context = model,
                                .find = find_method,
                                .streams = streams,
                                .stop_path = SERVICE "StopProvider",
                                .open_session = open_session,
                                .close_session = close_session,
                                .handle = handle};
}
