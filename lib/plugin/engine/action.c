#include "plugin/engine/action.h"

#include "plugin/engine/engine.h"
#include "plugin/engine/run.h"
#include "plugin/engine/secrets.h"
#include "plugin/engine/shape.h"
#include "util/base/utf8.h"

enum {
    MAX_PROGRESS = 8 * 1024
};

static bool is_blank(const stack_tf_value *value)
{
    for (size_t i = 0; i < stack__value_count(value); i++)
        if (!is_blank(value->children->at[i]))
            return false;
    return value->state == STACK__VALUE_NULL ||
           (value->state == STACK__VALUE_KNOWN && !stack__kind_is_primitive(value->type->kind));
}

static bool is_valid(stack_tf_call *call)
{
    call->write_only_allowed = true;
    stack__engine_validate(call);
    return !stack_tf_failed(call);
}

/* Terraform 1.15 crashes on a diagnostic about an action without a `config` block, unless it comes
 * from `invoke`. Here such an action looks like one whose block sets nothing. */
void stack__action_validate(stack_tf_call *call)
{
    if (!is_blank(call->config))
        is_valid(call);
}

/* Terraform asks for validation only while variables and references are unknown, so the next two
 * validate again. */
void stack__action_plan(stack_tf_call *call)
{
    if (call->config->state == STACK__VALUE_NULL || is_valid(call))
        stack__provider_defer(call);
}

void stack__action_invoke(stack_tf_call *call)
{
    if (call->config->state == STACK__VALUE_NULL) {
        call->config = call->self = stack__call_new_object(call);
        if (!call->self || !stack__value_open(&call->scope.arena, call->self, 0))
            return;
        stack__shape_normalize(call);
    }
    if (is_valid(call) && stack__provider_require(call) && stack__shape_start_from_config(call))
        stack__run_handler(call, "invoke", call->entity->action.invoke);
}

/* It takes none of the call's memory, so an action may report for as long as it runs. */
void stack_tf_progress(stack_tf_call *call, const char *format, ...)
{
    stack__buffer text = {0}, line = {0};
    va_list arguments;
    va_start(arguments, format);
    stack__buffer_vformat(&text, format, arguments);
    va_end(arguments);
    stack__secrets_hide_in_buffer(call, &text);
    size_t length = text.length < MAX_PROGRESS ? text.length : MAX_PROGRESS;
    if (text.failed || !stack__utf8_append_printable(&line, text.data, length))
        call->scope.arena.failed = true;
    /* Terraform 1.15 crashes on progress that follows an interrupt. */
    else if (call->show_progress && !stack_tf_cancelled(call, 0))
        call->show_progress(call, stack__buffer_text(&line));
    else
        stack_tf_log(call, STACK_TF_LOG_INFO, "%s", stack__buffer_text(&line));
    stack__buffer_free(&text);
    stack__buffer_free(&line);
}
