#include "plugin/engine/secrets.h"
#include "plugin/rpc/rpc.h"

void stack_tf_log(const stack_tf_call *call, stack_tf_log_level level, const char *format, ...)
{
    if (level < STACK_TF_LOG_TRACE || level > STACK_TF_LOG_ERROR)
        level = STACK_TF_LOG_DEBUG;
    if (!stack__rpc_log_enabled((int)level))
        return;
    /* All of it, since the cut may fall inside a secret. */
    stack__buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    stack__buffer_vformat(&message, format, arguments);
    va_end(arguments);
    if (stack__secrets_hide_in_buffer(call, &message))
        stack__rpc_log((int)level, call ? call->entity->name : NULL, stack__buffer_text(&message));
    stack__buffer_free(&message);
}
