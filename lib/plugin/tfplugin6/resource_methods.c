#include "plugin/engine/generate.h"
#include "plugin/tfplugin6/wire.h"

typedef void stored_reader(stack_tf_call *call, const char *json, size_t length);

static void read_stored(stack_tf_call *call, const Stack__Wire__Stored *stored, stored_reader *read)
{
    if (!stack_tf_failed(call))
        read(call, stored ? (const char *)stored->json.data : NULL, stored ? stored->json.len : 0);
}

void stack__tfplugin6_upgrade_state(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Upgrade *in = request;
    Stack__Wire__UpgradeStateReply *out = reply;
    call->prior_type = call->entity->name;
    call->prior_version = in->version;
    read_stored(call, in->stored, stack__resource_upgrade);
    if (!stack_tf_failed(call))
        out->state = stack__wire_self(call);
}

void stack__tfplugin6_upgrade_identity(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Upgrade *in = request;
    Stack__Wire__UpgradeIdentityReply *out = reply;
    read_stored(call, in->stored, stack__identity_upgrade);
    out->identity = stack__wire_identity(call);
}

void stack__tfplugin6_move(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Move *in = request;
    Stack__Wire__MoveReply *out = reply;
    call->prior_type = in->source_type;
    call->prior_version = in->source_version;
    stack__wire_read_private(call, in->private_data);
    read_stored(call, in->stored, stack__resource_move);
    if (stack_tf_failed(call))
        return;
    out->state = stack__wire_self(call);
    out->private_data = stack__wire_private(call);
    out->identity = stack__wire_identity(call);
}

void stack__tfplugin6_generate(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Subject *in = request;
    Stack__Wire__GenerateReply *out = reply;
    if (!in->value)
        stack_tf_error(
            call, NULL, "Cannot generate configuration",
            "Terraform 1.14.0 does not send the object's state. Upgrade to 1.14.1 or later.");
    call->prior = stack__wire_read_object(call, in->value);
    if (!stack_tf_failed(call))
        stack__resource_generate_config(call);
    out->config = stack__wire_self(call);
}

/* What a refresh, a plan and an apply all come with. False if the call has failed. */
static bool read_existing(stack_tf_call *call, const Stack__Wire__Value *prior,
                          ProtobufCBinaryData private_data, const Stack__Wire__Value *meta,
                          const Stack__Wire__Identity *identity)
{
    call->prior = stack__wire_read_object(call, prior);
    stack__wire_read_private(call, private_data);
    stack__wire_read_meta(call, meta);
    stack__wire_read_identity(call, identity);
    return !stack_tf_failed(call);
}

void stack__tfplugin6_read(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Read *in = request;
    Stack__Wire__ReadReply *out = reply;
    stack__wire_read_capabilities(call, in->capabilities);
    if (!read_existing(call, in->state, in->private_data, in->provider_meta, in->identity))
        return;
    /* Terraform has come back after -debug closed its connection. With no settings, the refresh
     * would keep the state and so hide any drift. */
    if (!call->configuration && !call->deferral_allowed && !stack__provider_require(call))
        return;
    stack__resource_read(call);
    out->state = stack__wire_self(call);
    out->private_data = stack__wire_private(call);
    out->deferred = stack__wire_deferred(call);
    out->identity = stack__wire_identity(call);
}

static void write_replacements(stack_tf_call *call, Stack__Wire__PlanReply *out)
{
    size_t count = 0;
    for (const stack__replacement *next = call->replacements; next; next = next->next)
        count += next->at->parent ? 1 : stack__value_count(next->at);
    out->replacements = stack__wire_list(call, count);
    for (const stack__replacement *next = call->replacements; out->replacements && next;
         next = next->next) {
        if (next->at->parent) {
            out->replacements[out->n_replacements++] = stack__wire_path(call, next->at);
            continue;
        }
        /* The whole object: Terraform keeps those of its attributes that changed. */
        for (size_t i = 0; i < stack__value_count(next->at); i++)
            out->replacements[out->n_replacements++] =
                stack__wire_path(call, next->at->children->at[i]);
    }
}

void stack__tfplugin6_plan(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Plan *in = request;
    Stack__Wire__PlanReply *out = reply;
    stack__wire_read_capabilities(call, in->capabilities);
    call->config = stack__wire_read_object(call, in->config);
    if (!read_existing(call, in->prior, in->private_data, in->provider_meta, in->identity))
        return;
    stack__resource_plan(call);
    if (stack_tf_failed(call))
        return;
    out->planned = stack__wire_self(call);
    write_replacements(call, out);
    out->private_data = stack__wire_private(call);
    out->deferred = stack__wire_deferred(call);
    out->identity = stack__wire_identity(call);
}

void stack__tfplugin6_apply(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Apply *in = request;
    Stack__Wire__ApplyReply *out = reply;
    call->config = stack__wire_read_object(call, in->config);
    call->self = stack__wire_read_object(call, in->planned);
    if (!read_existing(call, in->prior, in->private_data, in->provider_meta, in->identity))
        return;
    stack__resource_apply(call);
    out->state = stack__wire_self(call);
    out->private_data = stack__wire_private(call);
    out->identity = stack__wire_identity(call);
}

void stack__tfplugin6_import(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Import *in = request;
    Stack__Wire__ImportReply *out = reply;
    call->import_id = in->id;
    stack__wire_read_capabilities(call, in->capabilities);
    stack__wire_read_identity(call, in->identity);
    if (!stack_tf_failed(call))
        stack__resource_import(call);

    Stack__Wire__Imported *imported = STACK__WIRE_NEW(call, imported);
    out->resources = stack__wire_list(call, 1);
    if (stack_tf_failed(call))
        return;
    imported->type_name = in->type_name;
    imported->state = stack__wire_self(call);
    imported->private_data = stack__wire_private(call);
    imported->identity = stack__wire_identity(call);
    out->resources[out->n_resources++] = imported;
    out->deferred = stack__wire_deferred(call);
}
