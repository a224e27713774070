#include "plugin/value/misuse.h"

void stack__value_misuse(const stack_tf_value *at, const char *format, ...)
{
    stack__scope *scope = stack__value_scope(at);
    va_list arguments;
    va_start(arguments, format);
    const char *reason = stack__arena_vformat(&scope->arena, format, arguments);
    va_end(arguments);
    if (reason)
        scope->misused(scope, at, reason);
}

void stack__misuse_wrong_type(const stack_tf_value *at, const char *wanted)
{
    if (at->type->kind == STACK__TYPE_ANY)
        stack__value_misuse(at,
                            "has no type yet; for an empty one, give stack_tf_set_json {} or []");
    else
        stack__value_misuse(at, "has the type %s, not %s", stack__kind_name(at->type->kind),
                            wanted);
}

void stack__misuse_no_attribute(const stack_tf_value *at, const char *name)
{
    stack__value_misuse(at, "has no attribute \"%s\"", name);
}

void stack__misuse_misfit(const stack_tf_value *value)
{
    stack__scope *scope = stack__value_scope(value);
    if (!scope->arena.failed)
        scope->misused(scope, scope->misfit_at, scope->misfit_reason);
}
