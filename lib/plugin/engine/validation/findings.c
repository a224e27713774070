#include "plugin/engine/validation/findings.h"

#include "util/base/path.h"

typedef struct stack__flagged_value {
    struct stack__flagged_value *next;
    stack_tf_value *value;
} stack__flagged_value;

typedef struct trail {
    stack__buffer path;
    const stack__attribute *attribute; /* The innermost so far. */
    const char *variable;
    bool is_secret;
} trail;

static void follow(trail *at, const stack__findings *findings, const stack_tf_value *value)
{
    const stack_tf_value *parent = value->parent;
    if (!parent)
        return;
    follow(at, findings, parent);
    if (parent->type == at->attribute->object) {
        size_t index = (size_t)(stack__type_member(parent->type, value->key, value->place) -
                                parent->type->members);
        at->attribute = &at->attribute->children[index];
        at->is_secret |=
            stack__attribute_has_flag(at->attribute, STACK_TF_SENSITIVE | STACK_TF_WRITE_ONLY);
        if (!parent->parent && findings->variables)
            at->variable = findings->variables[index];
    }
    if (!value->key)
        stack__path_index(&at->path, value->place);
    else if (parent->type->kind != STACK_TF_MAP)
        stack__path_key(&at->path, value->key, value->place, STACK__PATH_WORDS);
    else if (at->is_secret)
        stack__buffer_string(&at->path, "[(sensitive key)]");
    else
        stack__path_key(&at->path, value->key, value->place, STACK__PATH_NO_KEYS);
}

const char *stack__findings_label(const stack__findings *findings, const stack_tf_value *value)
{
    stack_tf_call *call = findings->call;
    trail at = {.attribute = &call->entity->root};
    follow(&at, findings, value);
    const char *path = stack__buffer_text(&at.path), *label;
    const char *variables = at.attribute->declared.environment;
    size_t length;
    const char *first = stack__words_next(&variables, &length);
    if (at.variable)
        label = stack_tf_format(call, "`%s` (from %s)", path, at.variable);
    else if (first && value->state == STACK__VALUE_NULL)
        label = stack_tf_format(call, "`%s` (or %.*s)", path, (int)length, first);
    else
        label = stack_tf_format(call, "`%s`", path);
    call->scope.arena.failed |= at.path.failed;
    stack__buffer_free(&at.path);
    return label ? label : "";
}

bool stack__findings_are_full(const stack__findings *findings)
{
    return findings->call->errors >= STACK__MAX_DIAGNOSTICS || findings->call->scope.arena.failed;
}

void stack__findings_invalid(const stack__findings *findings, const stack_tf_value *value,
                             const char *reason)
{
    if (reason && !stack__findings_are_full(findings))
        stack__diagnose_plainly(findings->call, value, "Invalid value", "%s %s.",
                                stack__findings_label(findings, value), reason);
}

void stack__findings_flag(stack__findings *findings, stack_tf_value *value)
{
    stack__flagged_value *added = stack__arena_alloc(&findings->call->scope.arena, sizeof *added);
    if (added) {
        *added = (stack__flagged_value){.next = findings->flagged, .value = value};
        findings->flagged = added;
    }
}

void stack__findings_hide_flagged(stack__findings *findings)
{
    stack_tf_call *call = findings->call;
    /* A validator may also read stack_tf_config. A function's arguments are never unknown there. */
    stack_tf_value *config = findings->flagged && call->entity->kind != STACK__FUNCTION
                                 ? stack__value_clone(&call->scope, call->config)
                                 : NULL;
    for (const stack__flagged_value *next = findings->flagged; next; next = next->next) {
        stack_tf_value *as_written = stack__value_counterpart(
            stack__value_same_place(config, next->value->parent), next->value);
        if (as_written)
            stack__value_reset(as_written, STACK__VALUE_UNKNOWN);
        stack__value_reset(next->value, STACK__VALUE_UNKNOWN);
    }
    if (config)
        call->config = config;
    findings->flagged = NULL;
}
