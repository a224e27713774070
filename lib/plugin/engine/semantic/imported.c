#include "plugin/engine/semantic/imported.h"

#include "plugin/engine/semantic/pairing.h"
#include "plugin/engine/shape.h"
#include "plugin/value/form.h"

/* Whether `value` takes `other` whole. */
typedef bool chooser(stack__arena *arena, const stack__attribute *attribute,
                     const stack_tf_value *value, const stack_tf_value *other);

static void copy_chosen(stack_tf_call *call, const stack__attribute *attribute,
                        stack_tf_value *value, const stack_tf_value *other, chooser *takes)
{
    const stack_tf_value **partners =
        stack__nested_pair(call, attribute, value, other, STACK__PAIR_BY_PLACE);
    for (size_t i = 0; partners && i < stack__nested_count(attribute, value); i++) {
        const stack_tf_value *object = stack__nested_at(attribute, value, i);
        for (size_t j = 0; stack__value_count(partners[i]) && j < stack__value_count(object); j++) {
            const stack__attribute *child = &attribute->children[j];
            stack_tf_value *member = object->children->at[j];
            const stack_tf_value *source = partners[i]->children->at[j];
            if (takes(&call->scope.arena, child, member, source))
                stack__value_assign(&call->scope.arena, member, source);
            else if (child->object)
                copy_chosen(call, child, member, source, takes);
        }
    }
}

static bool differs_in_type(stack__arena *arena, const stack__attribute *attribute,
                            const stack_tf_value *value, const stack_tf_value *prior)
{
    return !attribute->object && stack__value_count(value) + value->dynamic > 0 &&
           value->state == STACK__VALUE_KNOWN && stack__type_contains_any(attribute->type) &&
           stack__form_echoes(arena, value, prior, STACK__FORM_OF_TYPES);
}

void stack__imported_keep_types(stack_tf_call *call)
{
    const stack__entity *entity = call->entity;
    if (entity->identity || entity->resource.import_attribute || entity->resource.import_state)
        copy_chosen(call, &entity->root, call->self, call->prior, differs_in_type);
}

static bool differs_in_empties(stack__arena *arena, const stack__attribute *attribute,
                               const stack_tf_value *a, const stack_tf_value *b)
{
    bool has_null = a->state == STACK__VALUE_NULL || b->state == STACK__VALUE_NULL;
    /* Such a null leaves the value to the provider. */
    if (has_null && stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) && !attribute->fallback)
        return false;
    return (has_null || !attribute->object) &&
           (stack__form_echoes(arena, a, b, STACK__FORM_OF_EMPTIES) ||
            stack__form_echoes(arena, b, a, STACK__FORM_OF_EMPTIES));
}

void stack__imported_copy_empties(stack_tf_call *call, stack_tf_value *target,
                                  const stack_tf_value *source)
{
    copy_chosen(call, &call->entity->root, target, source, differs_in_empties);
}

static bool can_replace(const stack__attribute *attribute, bool replaces)
{
    replaces |= stack__attribute_has_flag(attribute, STACK_TF_REPLACE);
    bool is_unsure =
        stack__attribute_has_flag(attribute, STACK_TF_LOCAL | STACK_TF_OPTIONAL | STACK_TF_BLOCK) ||
        !stack__kind_is_primitive(attribute->type->kind);
    bool found = replaces && is_unsure;
    for (size_t i = 0; !found && i < attribute->count; i++) {
        const stack__attribute *child = &attribute->children[i];
        found =
            can_replace(child, replaces) || (stack__attribute_has_flag(attribute, STACK_TF_LOCAL) &&
                                             stack__attribute_has_flag(child, STACK_TF_REPLACE));
    }
    return found;
}

bool stack__imported_can_be_replaced(const stack__entity *resource)
{
    return can_replace(&resource->root, false);
}
