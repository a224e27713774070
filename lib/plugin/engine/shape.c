#include "plugin/engine/shape.h"

#include "plugin/engine/dynamic.h"
#include "plugin/value/misuse.h"

#include <string.h>

size_t stack__nested_count(const stack__attribute *attribute, const stack_tf_value *value)
{
    if (!attribute->object || !value || value->state != STACK__VALUE_KNOWN)
        return 0;
    return attribute->type->element ? value->length : 1;
}

stack_tf_value *stack__nested_at(const stack__attribute *attribute, stack_tf_value *value,
                                 size_t index)
{
    return attribute->type->element ? value->children->at[index] : value;
}

const stack_tf_value *stack__nested_counterpart(const stack__attribute *attribute,
                                                const stack_tf_value *other,
                                                const stack_tf_value *object)
{
    return attribute->type->element ? stack__value_counterpart(other, object) : other;
}

stack_tf_value *stack__shape_member(const stack_tf_value *object, size_t index)
{
    return index < stack__value_count(object) ? object->children->at[index] : NULL;
}

void stack__shape_visit(stack_tf_call *call, const stack__attribute *attribute,
                        stack_tf_value *value, stack__shape_visitor *visit)
{
    for (size_t i = 0; i < stack__nested_count(attribute, value); i++) {
        const stack_tf_value *object = stack__nested_at(attribute, value, i);
        /* A variadic parameter wraps its declared type in one more list. */
        if (object->type != attribute->object)
            return;
        for (size_t j = 0; j < stack__value_count(object); j++) {
            visit(call, &attribute->children[j], object->children->at[j]);
            stack__shape_visit(call, &attribute->children[j], object->children->at[j], visit);
        }
    }
}

static void apply_default(stack_tf_call *call, const stack__attribute *attribute,
                          stack_tf_value *value)
{
    if (attribute->fallback && value->state == STACK__VALUE_NULL)
        stack__value_assign(&call->scope.arena, value, attribute->fallback);
}

void stack__shape_apply_defaults(stack_tf_call *call, const stack__attribute *root,
                                 stack_tf_value *object)
{
    stack__shape_visit(call, root, object, apply_default);
}

static void tidy_value(stack_tf_call *call, const stack__attribute *attribute,
                       stack_tf_value *value)
{
    bool never_null =
        stack__attribute_has_flag(attribute, STACK_TF_GROUP) ||
        (stack__attribute_has_flag(attribute, STACK_TF_BLOCK) && attribute->type->element);
    if (stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY))
        stack_tf_set_null(value, NULL);
    else if (never_null && value->state == STACK__VALUE_NULL)
        stack__value_open(&call->scope.arena, value, 0);
}

void stack__shape_normalize(stack_tf_call *call)
{
    stack__shape_visit(call, &call->entity->root, call->self, tidy_value);
}

static void drop_unknown(stack_tf_value *value, bool is_misuse)
{
    if (value->state == STACK__VALUE_UNKNOWN) {
        if (is_misuse)
            stack__value_misuse(value,
                                "was left unknown; the handler must set it, if only to null");
        stack__value_reset(value, STACK__VALUE_NULL);
    }
    for (size_t i = 0; i < stack__value_count(value); i++)
        drop_unknown(value->children->at[i], is_misuse);
}

void stack__shape_finish(stack_tf_call *call)
{
    if (!call->self)
        return;
    drop_unknown(call->self, !stack_tf_failed(call));
    if (call->entity->kind != STACK__FUNCTION)
        stack__shape_normalize(call);
    stack__dynamic_conform_result(call);
}

const stack__attribute *stack__shape_attribute_of(const stack_tf_call *call,
                                                  const stack_tf_value *value)
{
    if (!value->parent)
        return value == call->self ? &call->entity->root : NULL;
    const stack__attribute *outer = stack__shape_attribute_of(call, value->parent);
    if (!outer || !outer->object)
        return NULL;
    if (value->parent->type != outer->object)
        return outer;
    return stack__attribute_child(outer, value->key, value->place);
}

bool stack__shape_names_object(const stack__entity *entity, const stack__attribute *attribute)
{
    if (stack__attribute_has_flag(attribute, STACK_TF_IDENTITY))
        return true;
    const char *name = entity->kind == STACK__RESOURCE ? entity->resource.import_attribute : NULL;
    return name && attribute == stack__attribute_child(&entity->root, name, strlen(name));
}
