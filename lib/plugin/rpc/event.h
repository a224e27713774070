/* A descriptor that another thread, or a signal handler, can make readable. */
#ifndef STACK_PLUGIN_RPC_EVENT_H
#define STACK_PLUGIN_RPC_EVENT_H

#include <stdbool.h>

typedef struct stack__rpc_event {
    int fd, write_fd;
} stack__rpc_event;

#define STACK__RPC_NO_EVENT ((stack__rpc_event){-1, -1})

bool stack__rpc_event_open(stack__rpc_event *event);
void stack__rpc_event_raise(const stack__rpc_event *event);
void stack__rpc_event_clear(const stack__rpc_event *event);
void stack__rpc_event_close(stack__rpc_event *event);

#endif
