/* Validation, the provider's configuration, data sources, ephemeral resources and functions. */
#include "plugin/engine/action.h"
#include "plugin/tfplugin6/wire.h"
#include "util/os/clock.h"

#include <stdlib.h>

static bool read_config(stack_tf_call *call, const Stack__Wire__Value *config,
                        const Stack__Wire__ClientCapabilities *capabilities)
{
    stack__wire_read_capabilities(call, capabilities);
    call->config = stack__wire_read_object(call, config);
    return !stack_tf_failed(call);
}

void stack__tfplugin6_validate_provider(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__ValidateProvider *in = request;
    (void)reply;
    if (read_config(call, in->config, NULL))
        stack__engine_validate(call);
}

/* `version` is such as "1.16.0-rc2", or "". */
static bool is_at_least(const char *version, long major, long minor)
{
    char *rest;
    long first = strtol(version, &rest, 10);
    return first > major || (first == major && *rest == '.' && strtol(rest + 1, NULL, 10) >= minor);
}

void stack__tfplugin6_configure(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Configure *in = request;
    const stack__wire_transport *transport = call->transport;
    (void)reply;
    atomic_store(&transport->peer->completes_list_paths, is_at_least(in->terraform_version, 1, 16));
    if (read_config(call, in->config, NULL))
        stack__engine_configure(call);
}

void stack__tfplugin6_validate(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__ConfiguredBlock *in = request;
    (void)reply;
    if (read_config(call, in->config, in->capabilities))
        stack__engine_validate(call);
}

void stack__tfplugin6_validate_subject(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Subject *in = request;
    (void)reply;
    if (!read_config(call, in->value, NULL))
        return;
    if (call->entity->kind == STACK__ACTION)
        stack__action_validate(call);
    else
        stack__engine_validate(call);
}

void stack__tfplugin6_plan_action(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__ConfiguredBlock *in = request;
    Stack__Wire__PlanActionReply *out = reply;
    if (read_config(call, in->config, in->capabilities))
        stack__action_plan(call);
    out->deferred = stack__wire_deferred(call);
}

void stack__tfplugin6_read_data(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__ReadData *in = request;
    Stack__Wire__ReadDataReply *out = reply;
    stack__wire_read_meta(call, in->provider_meta);
    if (!read_config(call, in->config, in->capabilities))
        return;
    stack__engine_read_data_source(call);
    out->state = stack__wire_self(call);
    out->deferred = stack__wire_deferred(call);
}

static Stack__Wire__Timestamp *renewal_time(stack_tf_call *call)
{
    Stack__Wire__Timestamp *when = call->renews ? STACK__WIRE_NEW(call, timestamp) : NULL;
    if (when) {
        int64_t now = stack__clock_calendar_us();
        when->seconds = now / 1000000 + call->renew_seconds;
        when->nanos = (int32_t)(now % 1000000 * 1000);
    }
    return when;
}

void stack__tfplugin6_open(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__ConfiguredBlock *in = request;
    Stack__Wire__OpenReply *out = reply;
    if (!read_config(call, in->config, in->capabilities))
        return;
    stack__ephemeral_open(call);
    out->result = stack__wire_self(call);
    out->renew_at = renewal_time(call);
    out->private_data = stack__wire_private(call);
    out->deferred = stack__wire_deferred(call);
}

void stack__tfplugin6_renew(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Lease *in = request;
    Stack__Wire__RenewReply *out = reply;
    stack__wire_read_private(call, in->private_data);
    if (!stack_tf_failed(call))
        stack__ephemeral_renew(call);
    out->renew_at = renewal_time(call);
    out->private_data = stack__wire_private(call);
}

void stack__tfplugin6_close(stack_tf_call *call, const void *request, void *reply)
{
    const Stack__Wire__Lease *in = request;
    (void)reply;
    stack__wire_read_private(call, in->private_data);
    if (!stack_tf_failed(call))
        stack__ephemeral_close(call);
}

/* Gathers the arguments into one object, by the names of the parameters. */
static void read_arguments(stack_tf_call *call, const Stack__Wire__Call *in)
{
    stack_tf_value *arguments = stack__call_new_object(call);
    stack_tf_set_empty(arguments, NULL);
    call->config = arguments;
    size_t used = 0;
    const stack__attribute *parameter;
    for (size_t i = 0; (parameter = stack__entity_parameter(call->entity, i)) != NULL; i++) {
        stack_tf_value *value = stack_tf_edit(arguments, parameter->declared.name);
        if (stack__attribute_has_flag(parameter, STACK_TF_VARIADIC)) {
            stack_tf_set_empty(value, NULL);
            for (; used < in->n_arguments; used++)
                stack__wire_read_into(call, stack_tf_append(value, NULL), in->arguments[used]);
        } else if (used++ < in->n_arguments) {
            stack__wire_read_into(call, value, in->arguments[used - 1]);
        }
    }
    if (used != in->n_arguments)
        stack_tf_error(call, NULL, "Wrong number of arguments", "%s takes %zu, but was given %zu.",
                       call->entity->name, used, in->n_arguments);
}

void stack__tfplugin6_function(stack_tf_call *call, const void *request, void *reply)
{
    Stack__Wire__CallReply *out = reply;
    read_arguments(call, request);
    if (!stack_tf_failed(call))
        stack__function_call(call);
    if (!stack_tf_failed(call))
        out->result = stack__wire_self(call);
}
