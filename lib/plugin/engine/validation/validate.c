/* Checks a configuration against the declarations, then runs the author's validators. */
#include "plugin/engine/validation/validate.h"

#include "plugin/engine/engine.h"
#include "plugin/engine/run.h"
#include "plugin/engine/shape.h"
#include "plugin/engine/validation/environment.h"
#include "plugin/engine/validation/relations.h"
#include "plugin/rules/rules.h"
#include "plugin/value/compare.h"

typedef void object_check(stack__findings *findings, const stack__attribute *parent,
                          stack_tf_value *object);
typedef void value_check(stack__findings *findings, const stack__attribute *attribute,
                         stack_tf_value *value);

typedef struct pass {
    object_check *check_object;
    /* Gets each argument of a variadic parameter by itself. */
    value_check *check_value;
} pass;

/* Parents come first. An error flags the value that was being checked. */
static void walk(stack__findings *findings, const stack__attribute *parent, stack_tf_value *value,
                 pass checks);

static void visit(stack__findings *findings, const stack__attribute *attribute,
                  stack_tf_value *value, pass checks)
{
    size_t errors = findings->call->errors;
    if (checks.check_value && value->state == STACK__VALUE_KNOWN)
        checks.check_value(findings, attribute, value);
    if (findings->call->errors != errors)
        stack__findings_flag(findings, value);
    walk(findings, attribute, value, checks);
}

static void walk(stack__findings *findings, const stack__attribute *parent, stack_tf_value *value,
                 pass checks)
{
    if (!parent->object || !stack__value_count(value))
        return;
    bool is_object = value->type->kind == STACK_TF_OBJECT;
    if (is_object && checks.check_object)
        checks.check_object(findings, parent, value);
    for (size_t i = 0; i < value->length && !stack__findings_are_full(findings); i++) {
        stack_tf_value *child = value->children->at[i];
        if (!is_object)
            walk(findings, parent, child, checks);
        else if (!stack__attribute_has_flag(&parent->children[i], STACK_TF_VARIADIC))
            visit(findings, &parent->children[i], child, checks);
        else
            for (size_t j = 0; j < stack__value_count(child); j++)
                visit(findings, &parent->children[i], child->children->at[j], checks);
    }
}

/* ---- What depends on whether the user wrote an attribute, so it comes before the defaults ---- */

static bool holds_a_setting(const stack__attribute *parent, const stack_tf_value *object)
{
    for (size_t i = 0; i < parent->count; i++)
        if (stack__presence_of(parent, object, i) != STACK__PRESENCE_UNSET)
            return true;
    return false;
}

static void check_set(stack__findings *findings, const stack__attribute *attribute,
                      const stack_tf_value *value)
{
    stack_tf_call *call = findings->call;
    if (stack__attribute_has_flag(attribute, STACK_TF_COMPUTED) &&
        !stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL) &&
        call->entity->kind != STACK__FUNCTION)
        stack__findings_invalid(findings, value,
                                "is read-only: the provider sets it, so remove it");
    if (attribute->declared.deprecated && !findings->is_final)
        stack_tf_warning(call, value, "Deprecated argument", "%s is deprecated. %s",
                         stack__findings_label(findings, value), attribute->declared.deprecated);
    if (stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY) &&
        call->entity->kind == STACK__RESOURCE && !call->write_only_allowed)
        stack__diagnose_plainly(
            call, value, "Write-only argument not supported",
            "%s is write-only, which needs Terraform 1.11 or OpenTofu 1.11 or later. "
            "Upgrade, or remove it.",
            stack__findings_label(findings, value));
}

static void check_use(stack__findings *findings, const stack__attribute *parent,
                      stack_tf_value *object)
{
    bool left_out =
        stack__attribute_has_flag(parent, STACK_TF_GROUP) && !holds_a_setting(parent, object);
    for (size_t i = 0; i < parent->count && !left_out; i++) {
        const stack__attribute *attribute = &parent->children[i];
        stack_tf_value *value = object->children->at[i];
        size_t errors = findings->call->errors;
        if (stack__presence_of(parent, object, i) == STACK__PRESENCE_SET)
            check_set(findings, attribute, value);
        else if (value->state == STACK__VALUE_NULL &&
                 stack__attribute_has_flag(attribute, STACK_TF_REQUIRED))
            stack__diagnose_plainly(findings->call, value, "Missing required argument",
                                    "%s is required and must not be null.",
                                    stack__findings_label(findings, value));
        if (findings->call->errors != errors)
            stack__findings_flag(findings, value);
    }
    if (!left_out)
        stack__relations_validate(findings, parent, object);
}

/* ---- Values, with their defaults ---- */

static void check_size(const stack__findings *findings, const stack_tf_attribute *declared,
                       const stack_tf_value *value)
{
    stack_tf_call *call = findings->call;
    /* Unknown elements of a set may turn out to be the same. */
    bool may_shrink = value->type->kind == STACK_TF_SET && stack__value_first_unknown(value);
    if (value->length < declared->min_items)
        stack__findings_invalid(findings, value,
                                stack_tf_format(call, "needs at least %u item(s), but has %u",
                                                declared->min_items, value->length));
    else if (declared->max_items && value->length > declared->max_items && !may_shrink)
        stack__findings_invalid(findings, value,
                                stack_tf_format(call, "takes at most %u item(s), but has %u",
                                                declared->max_items, value->length));
}

static bool report_breach(void *findings, const stack_tf_value *at, const char *reason)
{
    stack__findings_invalid(findings, at, reason);
    return !stack__findings_are_full(findings);
}

static void check_rules(stack__findings *findings, const stack__attribute *attribute,
                        stack_tf_value *value)
{
    const stack_tf_attribute *declared = &attribute->declared;
    if (declared->min_items || declared->max_items)
        check_size(findings, declared, value);
    /* Terraform would merge them, and then blame the provider for the missing one. */
    if (attribute->object && value->type->kind == STACK_TF_SET &&
        stack__set_repeats_an_element(&findings->call->scope.arena, value))
        stack__findings_invalid(
            findings, value, "has two elements that are the same with their defaults; remove one");
    stack__rules_check(attribute->rules, value, report_breach, findings);
}

/* ---- The author's validators ---- */

/* To the validator, stack_tf_failed tells only of its own errors. */
static void run_validator(const stack__findings *findings, stack_tf_validator *validator,
                          const stack_tf_value *value)
{
    stack_tf_call *call = findings->call;
    size_t earlier = call->errors;
    /* Once it is full, the checks have stopped short. */
    if (!validator || stack__findings_are_full(findings))
        return;
    call->errors = 0;
    stack__run_validator(call, validator, value);
    call->errors += earlier;
}

static void ask_validator(stack__findings *findings, const stack__attribute *attribute,
                          stack_tf_value *value)
{
    if (attribute->declared.validate && !stack__value_first_unknown(value))
        run_validator(findings, attribute->declared.validate, value);
}

static void check_all(stack_tf_call *call, bool is_final)
{
    const stack__attribute *root = &call->entity->root;
    const stack_tf_value *config = call->config;
    stack__findings findings = {.call = call, .is_final = is_final};
    call->self = stack__value_clone(&call->scope, config);
    if (!call->self)
        return;
    if (stack__settings_use_environment(call->entity)) {
        if (call->self->state == STACK__VALUE_NULL)
            stack__value_open(&call->scope.arena, call->self, 0);
        stack__settings_apply_environment(&findings);
    }
    walk(&findings, root, call->self, (pass){.check_object = check_use});
    /* A function's validators count on every required argument being in stack_tf_config. */
    bool can_ask = call->entity->kind != STACK__FUNCTION || !stack_tf_failed(call);
    stack__shape_apply_defaults(call, root, call->self);
    walk(&findings, root, call->self, (pass){.check_value = check_rules});
    if (can_ask) {
        stack__findings_hide_flagged(&findings);
        walk(&findings, root, call->self, (pass){.check_value = ask_validator});
        stack__findings_hide_flagged(&findings);
        run_validator(&findings, root->declared.validate, call->self);
    }
    call->config = config;
}

void stack__engine_validate(stack_tf_call *call)
{
    const stack__entity *entity = call->entity;
    if (entity->root.declared.deprecated && entity->kind != STACK__FUNCTION)
        stack_tf_warning(call, NULL, "Deprecated", "The %s %s is deprecated. %s",
                         stack__entity_kind_name(entity->kind), entity->name,
                         entity->root.declared.deprecated);
    check_all(call, false);
}

bool stack__settings_start(stack_tf_call *call)
{
    if (!stack__settings_use_environment(call->entity))
        return stack__shape_start_from_config(call);
    check_all(call, true);
    return !stack_tf_failed(call);
}
