#include "plugin/engine/semantic/local.h"

#include "plugin/engine/semantic/pairing.h"
#include "plugin/engine/shape.h"
#include "plugin/model/marks.h"
#include "plugin/model/timeouts.h"

static bool holds_replace(const stack__attribute *attribute)
{
    bool found = stack__attribute_has_flag(attribute, STACK_TF_REPLACE);
    for (size_t i = 0; !found && i < attribute->count; i++)
        found = holds_replace(&attribute->children[i]);
    return found;
}

/* What the choice copies into `target`, or NULL for nothing. */
static const stack_tf_value *choose(const stack__attribute *attribute, const stack_tf_value *target,
                                    const stack_tf_value *source, stack__local_choice choice)
{
    const stack_tf_value *known = source && source->state == STACK__VALUE_KNOWN ? source : NULL;
    switch (choice) {
    case STACK__LOCALS_THAT_ARE_NULL:
        return target->state == STACK__VALUE_NULL ? known : NULL;
    case STACK__LOCALS_THAT_ARE_NULL_OR_DEFAULTS:
        return target->state != STACK__VALUE_NULL ? NULL : known ? known : attribute->fallback;
    case STACK__LOCALS_WITHOUT_REPLACE:
        return holds_replace(attribute) ? NULL : source;
    case STACK__LOCALS_BUT_OPEN_ONES:
        return stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) &&
                       stack_tf_is_null(source, NULL)
                   ? NULL
                   : source;
    default:
        return source;
    }
}

static void copy_nested(stack_tf_call *call, const stack__attribute *attribute,
                        stack_tf_value *target, const stack_tf_value *source,
                        stack__local_choice choice);

static void copy_members(stack_tf_call *call, const stack__attribute *attribute,
                         const stack_tf_value *object, const stack_tf_value *source,
                         stack__local_choice choice)
{
    for (size_t i = 0; i < stack__value_count(object); i++) {
        const stack__attribute *child = &attribute->children[i];
        stack_tf_value *member = object->children->at[i];
        const stack_tf_value *other = stack__shape_member(source, i);
        const stack_tf_value *chosen = stack__attribute_has_flag(child, STACK_TF_LOCAL)
                                           ? choose(child, member, other, choice)
                                           : NULL;
        if (chosen)
            stack__value_assign(&call->scope.arena, member, chosen);
        copy_nested(call, child, member, other, choice);
    }
}

static void copy_nested(stack_tf_call *call, const stack__attribute *attribute,
                        stack_tf_value *target, const stack_tf_value *source,
                        stack__local_choice choice)
{
    if (!stack__attribute_has_flag(attribute, STACK__HOLDS_LOCAL) ||
        stack__nested_count(attribute, target) == 0)
        return;
    const stack_tf_value **partners = stack__nested_pair(call, attribute, target, source);
    for (size_t i = 0; partners && i < stack__nested_count(attribute, target); i++)
        copy_members(call, attribute, stack__nested_at(attribute, target, i), partners[i], choice);
}

void stack__locals_copy(stack_tf_call *call, stack_tf_value *target, const stack_tf_value *source,
                        stack__local_choice choice)
{
    copy_nested(call, &call->entity->root, target, source, choice);
}

/* The scope is a call's first member. */
static void keep_locals(stack__scope *scope, stack_tf_value *value, const stack_tf_value *old)
{
    stack_tf_call *call = (stack_tf_call *)scope;
    const stack__attribute *attribute = stack__shape_attribute_of(call, value);
    if (attribute && value->type == attribute->object)
        copy_members(call, attribute, value, old, STACK__LOCALS_THAT_ARE_NULL);
    else if (attribute)
        copy_nested(call, attribute, value, old, STACK__LOCALS_THAT_ARE_NULL);
}

void stack__locals_watch(stack_tf_call *call)
{
    if (stack__attribute_has_flag(&call->entity->root, STACK__HOLDS_LOCAL))
        call->scope.refilled = keep_locals;
}

static bool can_replace(const stack__attribute *attribute, bool inside_replace)
{
    inside_replace |= stack__attribute_has_flag(attribute, STACK_TF_REPLACE);
    if (stack__attribute_has_flag(attribute, STACK_TF_LOCAL))
        return inside_replace || holds_replace(attribute);
    bool found = false;
    for (size_t i = 0; !found && i < attribute->count; i++)
        found = can_replace(&attribute->children[i], inside_replace);
    return found;
}

bool stack__locals_can_replace(const stack__entity *resource)
{
    return can_replace(&resource->root, false);
}

stack_tf_value *stack__timeouts_in(const stack_tf_call *call, const stack_tf_value *object)
{
    return stack__timeouts_of(call->entity)
               ? stack__value_find(object, STACK__TIMEOUTS_NAME, sizeof STACK__TIMEOUTS_NAME - 1)
               : NULL;
}

void stack__timeouts_copy(stack_tf_call *call, stack_tf_value *target, const stack_tf_value *source)
{
    stack_tf_value *block = stack__timeouts_in(call, target);
    const stack_tf_value *wanted = stack__timeouts_in(call, source);
    if (block && wanted)
        stack__value_assign(&call->scope.arena, block, wanted);
}
