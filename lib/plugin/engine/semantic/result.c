#include "plugin/engine/semantic/result.h"

#include "plugin/engine/semantic/fill.h"
#include "plugin/engine/semantic/keep_prior.h"
#include "plugin/engine/semantic/local.h"

void stack__result_begin(stack_tf_call *call, stack__fill_purpose purpose)
{
    stack__fill_watch(call, purpose,
                      call->self ? stack__value_clone(&call->scope, call->self) : NULL);
}

void stack__result_end(stack_tf_call *call)
{
    const stack_tf_value *before = call->fill.before;
    if (!before)
        return;
    stack__timeouts_copy(call, call->self, before);
    stack__fill_recall(call);
    stack__locals_copy(call, call->self, before, STACK__LOCALS_THAT_ARE_NULL_OR_DEFAULTS);
    if (call->fill.purpose == STACK__FILL_A_CHANGE)
        stack__locals_copy(call, call->self, call->prior, STACK__LOCALS_SHOWN_ONCE);
    stack__result_keep_prior(call, before);
}
