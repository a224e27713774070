/* A generated configuration should be valid and plan no change. So it is the state without what
 * users cannot write, without rivals, and without refused values that are not needed. */
#include "plugin/engine/generate.h"

#include "plugin/engine/engine.h"
#include "plugin/engine/shape.h"
#include "plugin/engine/validation/relations.h"
#include "plugin/value/compare.h"

enum {
    /* A validator may report only one mistake at a time. */
    MAX_ROUNDS = 8
};

/* Terraform writes no deprecated attribute, so one must not win over its successor. */
static void drop_unwritable(stack_tf_call *call, const stack__attribute *attribute,
                            stack_tf_value *value)
{
    (void)call;
    if (!stack__attribute_has_flag(attribute, STACK_TF_BLOCK) &&
        (!stack__attribute_has_flag(attribute, STACK_TF_REQUIRED | STACK_TF_OPTIONAL) ||
         attribute->declared.deprecated))
        stack__value_reset(value, STACK__VALUE_NULL);
}

/* Whether the plan is the same without it. */
static bool is_spare(stack__arena *arena, const stack__attribute *attribute,
                     const stack_tf_value *value)
{
    if (value->state == STACK__VALUE_NULL)
        return false;
    return attribute->fallback ? stack__value_equal(arena, value, attribute->fallback)
                               : stack__attribute_has_flag(attribute, STACK_TF_COMPUTED);
}

static bool lies_in(const stack_tf_value *inner, const stack_tf_value *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

/* Drops the innermost spare attribute that holds `refused`, and says whether there was one. */
static bool drop_holder(stack__arena *arena, const stack__attribute *attribute,
                        stack_tf_value *value, const stack_tf_value *refused)
{
    if (!lies_in(refused, value))
        return false;
    for (size_t i = 0; i < stack__nested_count(attribute, value); i++) {
        const stack_tf_value *object = stack__nested_at(attribute, value, i);
        for (size_t j = 0; j < stack__value_count(object); j++)
            if (drop_holder(arena, &attribute->children[j], object->children->at[j], refused))
                return true;
    }
    if (!is_spare(arena, attribute, value))
        return false;
    stack__value_reset(value, STACK__VALUE_NULL);
    return true;
}

/* Validates `self`, and says whether that led to dropping anything from `source`. Other errors are
 * left for Terraform to show, at the lines that it has written. */
static bool drop_refused(stack_tf_call *call, stack_tf_value *source)
{
    stack_tf_call trial;
    stack__call_start(&trial, call->session);
    trial.entity = call->entity;
    trial.config = stack__value_clone(&trial.scope, call->self);
    if (!stack_tf_failed(&trial))
        stack__engine_validate(&trial);
    bool dropped = false;
    for (const stack__diagnostic *next = trial.diagnostics; next; next = next->next)
        if (next->is_error && next->at)
            dropped |= drop_holder(&call->scope.arena, &call->entity->root, source,
                                   stack__value_same_place(source, next->at));
    call->scope.arena.failed |= trial.scope.arena.failed;
    stack__call_end(&trial);
    return dropped;
}

void stack__resource_generate_config(stack_tf_call *call)
{
    stack_tf_value *source = stack__value_clone(&call->scope, call->prior);
    if (stack__value_count(source) == 0)
        return;
    stack__shape_visit(call, &call->entity->root, source, drop_unwritable);
    for (int round = 1; !stack_tf_failed(call); round++) {
        call->self = stack__value_clone(&call->scope, source);
        stack__relations_enforce(call);
        if (round == MAX_ROUNDS || stack_tf_failed(call) || !drop_refused(call, source))
            break;
    }
    stack__shape_finish(call);
}
