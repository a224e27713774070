#include "plugin/engine/call.h"
#include "plugin/rpc/rpc.h"
#include "util/base/wipe.h"

#include <stdio.h>

void stack_tf_log(const stack_tf_call *call, stack_tf_log_level level, const char *format, ...)
{
    if (level < STACK_TF_LOG_TRACE || level > STACK_TF_LOG_ERROR)
        level = STACK_TF_LOG_DEBUG;
    if (!stack__rpc_log_enabled((int)level))
        return;
    char message[8 * 1024 + 4]; /* With room for all of a character that the cut divides. */
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (length >= 0)
        stack__rpc_log((int)level, call ? call->entity->name : NULL, message);
    stack__wipe(message, sizeof message);
}
