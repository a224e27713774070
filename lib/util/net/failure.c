#include "util/net/failure.h"

#include <stdio.h>
#include <string.h>

bool stack__net_stop(stack__net_failure *failure, stack__net_status status)
{
    *failure = (stack__net_failure){.status = status};
    return false;
}

void stack__net_vappend(stack__net_failure *failure, const char *format, va_list arguments)
{
    size_t used = strlen(failure->message);
    vsnprintf(failure->message + used, sizeof failure->message - used, format, arguments);
}

void stack__net_append(stack__net_failure *failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stack__net_vappend(failure, format, arguments);
    va_end(arguments);
}

bool stack__net_fail(stack__net_failure *failure, stack__net_status status, const char *subject,
                     const char *format, ...)
{
    stack__net_stop(failure, status);
    snprintf(failure->subject, sizeof failure->subject, "%s", subject ? subject : "");
    va_list arguments;
    va_start(arguments, format);
    stack__net_vappend(failure, format, arguments);
    va_end(arguments);
    return false;
}
