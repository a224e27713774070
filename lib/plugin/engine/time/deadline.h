/* A handler's timeout, which cancels its call. */
#ifndef STACK_PLUGIN_ENGINE_TIME_DEADLINE_H
#define STACK_PLUGIN_ENGINE_TIME_DEADLINE_H

#include "plugin/engine/call.h"

typedef enum stack__timeout_operation {
    STACK__TIMEOUT_CREATE,
    STACK__TIMEOUT_READ,
    STACK__TIMEOUT_UPDATE,
    STACK__TIMEOUT_DELETE
} stack__timeout_operation;

/* Runs the handler on `self`, within the timeout that `self` or the declaration gives it. */
void stack__deadline_run(stack_tf_call *call, stack__timeout_operation operation,
                         stack_tf_handler *handler);

/* If the call's time is up, adds the error that says so and returns true. `awaited` follows
 * "waiting for", and may be NULL. */
bool stack__diagnose_timeout(stack_tf_call *call, const char *awaited);

#endif
