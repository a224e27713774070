#include "plugin/engine/semantic/result.h"

#include "plugin/engine/semantic/keep_prior.h"
#include "plugin/engine/semantic/local.h"
#include "plugin/model/marks.h"

const stack_tf_value *stack__result_save_prior(stack_tf_call *call)
{
    if (!stack__attribute_has_flag(&call->entity->root,
                                   STACK__HOLDS_LOCAL | STACK__HOLDS_SEMANTIC_EQUALITY))
        return NULL;
    stack__locals_watch(call);
    return stack__value_clone(&call->scope, call->self);
}

void stack__result_restore_prior(stack_tf_call *call, const stack_tf_value *before)
{
    if (!before)
        return;
    stack__timeouts_copy(call, call->self, before);
    stack__locals_copy(call, call->self, before, STACK__LOCALS_THAT_ARE_NULL_OR_DEFAULTS);
    stack__result_keep_prior(call, before);
}
