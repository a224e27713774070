/* The process's signal handlers. */
#ifndef STACK_PLUGIN_RPC_SIGNALS_H
#define STACK_PLUGIN_RPC_SIGNALS_H

#include "plugin/rpc/event.h"
#include "plugin/rpc/listener.h"

/* Survives SIGPIPE, and SIGINT unless `interruptible`. The signals that ask the process to end
 * raise `wake`. A crash is announced, and removes the listener's files. */
void stack__rpc_signals_catch(const stack__rpc_event *wake, const stack__rpc_listener *listener,
                              bool interruptible);
bool stack__rpc_signals_ending(void);
void stack__rpc_signals_restore(void);

#endif
