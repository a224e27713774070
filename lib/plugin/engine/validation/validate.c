/* Checks a configuration against the declarations, then runs the author's validators. */
#include "plugin/engine/engine.h"
#include "plugin/engine/run.h"
#include "plugin/engine/shape.h"
#include "plugin/value/compare.h"

static void invalid(stack_tf_call *call, const stack_tf_value *value, const char *reason)
{
    if (reason)
        stack__report_invalid(&call->scope, value, reason);
}

static const char *path_of(stack_tf_call *call, const stack_tf_value *value)
{
    return stack__value_path(&call->scope.arena, value);
}

static bool holds_a_setting(const stack_tf_value *value)
{
    for (size_t i = 0; i < stack__value_count(value); i++)
        if (value->children->at[i]->state != STACK__NULL)
            return true;
    return false;
}

/* Terraform sends blocks that were left out as an empty collection, or a group of nulls. */
static bool is_written(const stack__attribute *attribute, const stack_tf_value *value)
{
    if (value->state != STACK__KNOWN || !stack__has(attribute, STACK_TF_BLOCK))
        return value->state != STACK__NULL;
    if (stack__has(attribute, STACK_TF_GROUP))
        return holds_a_setting(value);
    return !attribute->type->element || value->length > 0;
}

/* What depends on whether the user wrote the attribute, so it is checked before the defaults. */
static void check_use(stack_tf_call *call, const stack__attribute *attribute, stack_tf_value *value)
{
    const stack_tf_attribute *declared = &attribute->declared;
    if (!is_written(attribute, value)) {
        bool group_left_out =
            stack__has(attribute, STACK__IN_GROUP) && !holds_a_setting(value->parent);
        if (stack__has(attribute, STACK_TF_REQUIRED) && !group_left_out)
            stack_tf_error(call, value, "Missing required argument",
                           "`%s` is required and must not be null.", path_of(call, value));
        return;
    }
    /* An unknown value may yet turn out to be null. */
    if (value->state != STACK__KNOWN)
        return;
    if (stack__has(attribute, STACK_TF_COMPUTED) && !stack__has(attribute, STACK_TF_OPTIONAL) &&
        call->entity->kind != STACK__FUNCTION)
        invalid(call, value, "is read-only: the provider sets it, so remove it");
    if (declared->deprecated)
        stack_tf_warning(call, value, "Deprecated argument", "`%s` is deprecated. %s",
                         path_of(call, value), declared->deprecated);
    if (stack__has(attribute, STACK_TF_WRITE_ONLY) && !call->write_only_allowed)
        stack_tf_error(call, value, "Write-only argument not supported",
                       "`%s` is write-only, which needs Terraform 1.11 or OpenTofu 1.11 or later. "
                       "Upgrade, or remove it.",
                       path_of(call, value));
}

static void check_size(stack_tf_call *call, const stack_tf_attribute *declared,
                       const stack_tf_value *value)
{
    /* Unknown elements of a set may turn out to be the same. */
    bool may_shrink = value->type->kind == STACK_TF_SET && stack__value_first_unknown(value);
    if (value->length < declared->min_items)
        invalid(call, value,
                stack_tf_format(call, "needs at least %u item(s), but has %u", declared->min_items,
                                value->length));
    else if (declared->max_items && value->length > declared->max_items && !may_shrink)
        invalid(call, value,
                stack_tf_format(call, "takes at most %u item(s), but has %u", declared->max_items,
                                value->length));
}

static void check_value(stack_tf_call *call, const stack__attribute *attribute,
                        stack_tf_value *value)
{
    const stack_tf_attribute *declared = &attribute->declared;
    if (value->state != STACK__KNOWN)
        return;
    size_t errors = call->errors;
    if (declared->min_items || declared->max_items)
        check_size(call, declared, value);
    /* Terraform would merge them, and then blame the provider for the missing one. */
    if (attribute->object && value->type->kind == STACK_TF_SET &&
        stack__set_repeats_an_element(&call->scope.arena, value))
        invalid(call, value, "has two elements that are the same with their defaults; remove one");
    if (declared->one_of && value->type->kind == STACK_TF_STRING &&
        !stack__has_word(declared->one_of, value->text, value->length))
        invalid(call, value, stack_tf_format(call, "must be one of: %s", declared->one_of));
    if (declared->validate && call->errors == errors && !call->scope.arena.failed &&
        !stack__value_first_unknown(value))
        stack__run_validator(call, declared->validate, value);
}

static void check_arguments(stack_tf_call *call, const stack__attribute *attribute,
                            stack_tf_value *value)
{
    if (!stack__has(attribute, STACK_TF_VARIADIC)) {
        check_value(call, attribute, value);
        return;
    }
    for (size_t i = 0; i < stack__value_count(value); i++)
        check_value(call, attribute, value->children->at[i]);
}

void stack__validate(stack_tf_call *call)
{
    const stack__entity *entity = call->entity;
    const stack__attribute *root = &entity->root;
    call->self = stack__value_clone(&call->scope, call->config);
    if (root->declared.deprecated && entity->kind != STACK__FUNCTION)
        stack_tf_warning(call, NULL, "Deprecated", "The %s %s is deprecated. %s",
                         stack__entity_kind_name(entity->kind), entity->name,
                         root->declared.deprecated);
    stack__visit_values(call, root, call->self, check_use);
    /* Validators count on required values being there. */
    if (stack_tf_failed(call))
        return;
    stack__apply_defaults(call, root, call->self);
    stack__visit_values(call, root, call->self, check_arguments);
    if (root->declared.validate && !stack_tf_failed(call))
        stack__run_validator(call, root->declared.validate, call->self);
}
