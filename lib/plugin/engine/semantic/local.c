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

static bool is_shown_once(const stack__attribute *attribute)
{
    return stack__attribute_has_flag(attribute, STACK_TF_LOCAL) &&
           stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) &&
           !stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL);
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
    case STACK__LOCALS_SHOWN_ONCE:
        return target->state == STACK__VALUE_NULL && is_shown_once(attribute) &&
                       !attribute->declared.follows
                   ? known
                   : NULL;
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

static void copy_members(stack_tf_call *call, const stack__attribute *attribute,
                         const stack_tf_value *object, const stack_tf_value *source,
                         stack__local_choice choice)
{
    unsigned wanted =
        STACK_TF_LOCAL | (choice == STACK__LOCALS_THAT_ARE_NULL ? STACK_TF_WRITE_ONLY : 0);
    bool is_remade = choice <= STACK__LOCALS_SHOWN_ONCE && attribute->type->element &&
                     stack__nested_keys_differ(call, attribute, object, source);
    for (size_t i = 0; i < stack__value_count(object); i++) {
        const stack__attribute *child = &attribute->children[i];
        stack_tf_value *member = object->children->at[i];
        const stack_tf_value *other = stack__shape_member(source, i);
        const stack_tf_value *chosen =
            stack__attribute_has_flag(child, wanted) && !(is_remade && is_shown_once(child))
                ? choose(child, member, other, choice)
                : NULL;
        if (chosen)
            stack__value_assign(&call->scope.arena, member, chosen);
        stack__locals_copy_under(call, child, member, other, choice);
    }
}

void stack__locals_copy_under(stack_tf_call *call, const stack__attribute *attribute,
                              stack_tf_value *target, const stack_tf_value *source,
                              stack__local_choice choice)
{
    if (!stack__attribute_has_flag(attribute, STACK__HOLDS_LOCAL | STACK__HOLDS_WRITE_ONLY) ||
        stack__nested_count(attribute, target) == 0)
        return;
    if (target->type == attribute->object) {
        copy_members(call, attribute, target, source, choice);
        return;
    }
    const stack_tf_value **partners = stack__nested_pair(
        call, attribute, target, source,
        choice <= STACK__LOCALS_SHOWN_ONCE ? STACK__PAIR_SURELY : STACK__PAIR_BY_PLACE);
    for (size_t i = 0; partners && i < target->length; i++)
        copy_members(call, attribute, target->children->at[i], partners[i], choice);
}

void stack__locals_copy(stack_tf_call *call, stack_tf_value *target, const stack_tf_value *source,
                        stack__local_choice choice)
{
    stack__locals_copy_under(call, &call->entity->root, target, source, choice);
}

void stack__locals_forget_computed(const stack__attribute *attribute, stack_tf_value *object)
{
    for (size_t i = 0; i < stack__value_count(object); i++)
        if (is_shown_once(&attribute->children[i]))
            stack_tf_set_null(object->children->at[i], NULL);
}

/* Whether the object has, at any depth, a value that is shown once and is in that state. */
static bool holds_secret(const stack__attribute *attribute, const stack_tf_value *object,
                         stack__value_state state)
{
    for (size_t i = 0; i < stack__value_count(object); i++) {
        const stack__attribute *child = &attribute->children[i];
        stack_tf_value *member = object->children->at[i];
        if (is_shown_once(child) && member->state == state)
            return true;
        for (size_t j = 0; j < stack__nested_count(child, member); j++)
            if (holds_secret(child, stack__nested_at(child, member, j), state))
                return true;
    }
    return false;
}

/* Elements that both have a key, and are no pair, are surely different. */
static bool strands_secret(stack_tf_call *call, const stack__attribute *attribute,
                           const stack_tf_value *value, const stack_tf_value *prior,
                           const stack_tf_value **partners)
{
    bool *taken = stack__arena_array(&call->scope.arena, prior->length, sizeof *taken);
    bool lacks = false, is_left = false, all_have_keys = true;
    for (size_t i = 0; taken && i < value->length; i++) {
        const stack_tf_value *element = value->children->at[i];
        if (partners[i]) {
            taken[partners[i]->place] = true;
        } else if (holds_secret(attribute, element, STACK__VALUE_NULL)) {
            lacks = true;
            all_have_keys &= stack__nested_has_key(attribute, element);
        }
    }
    for (size_t i = 0; lacks && i < prior->length; i++) {
        const stack_tf_value *element = prior->children->at[i];
        if (!taken[i] && holds_secret(attribute, element, STACK__VALUE_KNOWN)) {
            is_left = true;
            all_have_keys &= stack__nested_has_key(attribute, element);
        }
    }
    return is_left && !all_have_keys;
}

static const stack_tf_value *find_stranded(stack_tf_call *call, const stack__attribute *attribute,
                                           stack_tf_value *value, const stack_tf_value *prior)
{
    size_t count = stack__nested_count(attribute, value);
    if (!stack__attribute_has_flag(attribute, STACK__HOLDS_LOCAL) || count == 0 ||
        stack__value_count(prior) == 0)
        return NULL;
    const stack_tf_value **partners =
        stack__nested_pair(call, attribute, value, prior, STACK__PAIR_SURELY);
    if (!partners)
        return NULL;
    if (stack__kind_is_sequence(value->type->kind) &&
        strands_secret(call, attribute, value, prior, partners))
        return value;
    const stack_tf_value *found = NULL;
    for (size_t i = 0; !found && i < count; i++) {
        const stack_tf_value *object = stack__nested_at(attribute, value, i);
        for (size_t j = 0; !found && j < stack__value_count(object); j++)
            found = find_stranded(call, &attribute->children[j], object->children->at[j],
                                  stack__shape_member(partners[i], j));
    }
    return found;
}

const stack_tf_value *stack__locals_find_stranded(stack_tf_call *call)
{
    return find_stranded(call, &call->entity->root, call->self, call->prior);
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
