/* Threads that run calls. They start when a call would otherwise wait, and stay until the end. */
#ifndef STACK_PLUGIN_RPC_WORKERS_H
#define STACK_PLUGIN_RPC_WORKERS_H

#include "plugin/rpc/call.h"

typedef struct stack__rpc_workers stack__rpc_workers;

/* `finished` is raised when there are calls to collect, or a stream has something to send. */
stack__rpc_workers *stack__rpc_workers_new(const stack__event *finished);
/* Every call must have been collected. Accepts NULL. */
void stack__rpc_workers_free(stack__rpc_workers *workers);

/* False if there is no thread and none can be started. */
bool stack__rpc_workers_submit(stack__rpc_workers *workers, stack__rpc_call *call);
/* The calls that have finished, linked by next_queued. */
stack__rpc_call *stack__rpc_workers_collect(stack__rpc_workers *workers);

#endif
