#include "plugin/engine/semantic/result.h"

#include "plugin/engine/semantic/keep_prior.h"
#include "plugin/engine/semantic/local.h"
#include "plugin/model/marks.h"

const stack_tf_value *stack__before_handler(stack_tf_call *call)
{
    if (!stack__has(&call->entity->root, STACK__HOLDS_LOCAL | STACK__HOLDS_MEANING))
        return NULL;
    stack__watch_locals(call);
    return stack__value_clone(&call->scope, call->self);
}

void stack__after_handler(stack_tf_call *call, const stack_tf_value *before)
{
    if (!before)
        return;
    stack__copy_timeouts(call, call->self, before);
    stack__copy_locals(call, call->self, before, STACK__LOCALS_THAT_ARE_NULL_OR_DEFAULTS);
    stack__respell_result(call, before);
}
