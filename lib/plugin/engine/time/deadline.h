/* A handler's timeout, which cancels its call. */
#ifndef STACK_PLUGIN_ENGINE_TIME_DEADLINE_H
#define STACK_PLUGIN_ENGINE_TIME_DEADLINE_H

#include "plugin/engine/call.h"

typedef enum stack__operation {
    STACK__CREATE,
    STACK__READ,
    STACK__UPDATE,
    STACK__DESTROY
} stack__operation;

/* Runs the handler on `self`, within the timeout that `self` or the declaration gives it. */
void stack__run_in_time(stack_tf_call *call, stack__operation operation, stack_tf_handler *handler);

/* If the call's time is up, adds the error that says so and returns true. `awaited` follows
 * "waiting for", and may be NULL. */
bool stack__report_timeout(stack_tf_call *call, const char *awaited);

#endif
