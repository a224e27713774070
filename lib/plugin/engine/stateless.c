/* What has no managed state: data sources, ephemeral resources and functions. */
#include "plugin/engine/dynamic.h"
#include "plugin/engine/engine.h"
#include "plugin/engine/run.h"
#include "plugin/engine/semantic/result.h"
#include "plugin/engine/shape.h"
#include "plugin/engine/time/deadline.h"

static void mark_unknown(stack_tf_call *call, const stack__attribute *attribute,
                         stack_tf_value *value)
{
    (void)call;
    if (stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) &&
        value->state == STACK__VALUE_NULL)
        stack_tf_set_unknown(value, NULL);
}

static void run_look_up(stack_tf_call *call)
{
    stack__result_begin(call, STACK__FILL_A_LOOKUP);
    if (stack_tf_failed(call))
        return;
    if (call->entity->kind == STACK__DATA_SOURCE)
        stack__deadline_run(call, STACK__TIMEOUT_READ, call->entity->data_source.read);
    else
        stack__run_handler(call, "open", call->entity->ephemeral.open);
    stack__result_end(call);
}

static void look_up(stack_tf_call *call)
{
    if (stack__shape_start_from_config(call))
        stack__dynamic_conform_config(call);
    if (!stack_tf_failed(call) && stack__provider_require(call))
        run_look_up(call);
    if (call->deferred && stack__shape_start_from_config(call)) {
        stack__shape_visit(call, &call->entity->root, call->self, mark_unknown);
        stack__dynamic_conform_result(call);
        return;
    }
    if (!stack_tf_failed(call) && call->self->state == STACK__VALUE_NULL)
        stack__diagnose_misuse(&call->scope, call->self,
                               "was set to null; report an error instead");
    stack__shape_finish(call);
    if (stack_tf_failed(call))
        call->self = NULL;
}

static void check_renewal(stack_tf_call *call)
{
    if (call->renews && !call->entity->ephemeral.renew)
        stack__diagnose_bug(call, "%s calls stack_tf_renew_after but has no `renew` handler.",
                            call->entity->name);
}

void stack__engine_read_data_source(stack_tf_call *call)
{
    look_up(call);
}

void stack__ephemeral_open(stack_tf_call *call)
{
    look_up(call);
    check_renewal(call);
}

void stack__ephemeral_renew(stack_tf_call *call)
{
    if (call->entity->ephemeral.renew && stack__provider_require(call))
        stack__run_without_self(call, "renew", call->entity->ephemeral.renew);
}

void stack__ephemeral_close(stack_tf_call *call)
{
    if (call->entity->ephemeral.close && stack__provider_is_ready(call))
        stack__run_without_self(call, "close", call->entity->ephemeral.close);
}

void stack__function_call(stack_tf_call *call)
{
    /* Terraform calls functions on configured and unconfigured providers alike. */
    call->configuration = NULL;
    stack__engine_validate(call);
    call->config = call->self;
    call->self = stack__value_new(&call->scope, call->entity->result);
    if (!stack_tf_failed(call))
        stack__run_handler(call, "run", call->entity->function.run);
    stack__shape_finish(call);
}

int64_t stack__function_argument_position(const stack_tf_call *call, const stack_tf_value *value)
{
    const stack__attribute *root = &call->entity->root;
    const stack_tf_value *inner = NULL;
    for (; value && value->parent && value->parent->parent; value = value->parent)
        inner = value;
    if (!value || !value->parent || value->parent->type != root->type)
        return -1;
    const stack__type_field *member = stack__type_member(root->type, value->key, value->place);
    bool variadic =
        stack__attribute_has_flag(&root->children[member - root->type->members], STACK_TF_VARIADIC);
    if (variadic && !inner)
        return -1;
    return (int64_t)member->position + (variadic ? inner->place : 0);
}
