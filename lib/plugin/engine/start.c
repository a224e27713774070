/* Where every call that has a configuration starts from. */
#include "plugin/engine/semantic/fill.h"
#include "plugin/engine/shape.h"

bool stack__shape_start_from_config(stack_tf_call *call)
{
    call->self = stack__value_clone(&call->scope, call->config);
    if (call->self && call->self->state == STACK__VALUE_NULL)
        stack__value_open(&call->scope.arena, call->self, 0);
    stack__shape_apply_defaults(call, &call->entity->root, call->self);
    /* A list fills its objects as an import would. */
    stack__fill_watch(
        call, call->entity->kind == STACK__LIST ? STACK__FILL_A_REFRESH : STACK__FILL_PLAINLY,
        NULL);
    return !stack_tf_failed(call);
}
