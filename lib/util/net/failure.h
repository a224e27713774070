/* Why a request failed. It has a fixed size, so describing one cannot fail too. */
#ifndef STACK_UTIL_NET_FAILURE_H
#define STACK_UTIL_NET_FAILURE_H

#include "util/base/attributes.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum stack__net_status {
    STACK__NET_OK,
    /* These two have no message. */
    STACK__NET_NO_MEMORY,
    STACK__NET_CANCELLED,
    STACK__NET_INVALID, /* A setting. The message is whole sentences. */
    /* From here on, the message follows a request's method and URL. */
    STACK__NET_AUTH,
    STACK__NET_NOT_FOUND,
    STACK__NET_REFUSED,
    STACK__NET_DNS,
    STACK__NET_NETWORK,
    STACK__NET_TLS,
    STACK__NET_TIMEOUT,
    STACK__NET_SERVER,
    STACK__NET_BAD_RESPONSE,
    STACK__NET_LIMIT
} stack__net_status;

/* A zeroed struct is no failure. Text that does not fit is cut. */
typedef struct stack__net_failure {
    stack__net_status status;
    bool transient; /* Another attempt may succeed. */
    int64_t retry_after_ms;
    char subject[32]; /* The setting at fault, or "". */
    char message[2048];
} stack__net_failure;

/* Each replaces what `failure` held, and returns false. `subject` may be NULL. */
bool stack__net_fail(stack__net_failure *failure, stack__net_status status, const char *subject,
                     const char *format, ...) STACK__PRINTF(4, 5);
bool stack__net_stop(stack__net_failure *failure, stack__net_status status);

/* Adds to the message. */
void stack__net_append(stack__net_failure *failure, const char *format, ...) STACK__PRINTF(2, 3);
void stack__net_vappend(stack__net_failure *failure, const char *format, va_list arguments)
    STACK__PRINTF(2, 0);

#endif
