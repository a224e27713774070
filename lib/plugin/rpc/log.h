#ifndef STACK_PLUGIN_RPC_LOG_H
#define STACK_PLUGIN_RPC_LOG_H

#include "plugin/rpc/rpc.h"

enum {
    STACK__RPC_TRACE = 1,
    STACK__RPC_DEBUG,
    STACK__RPC_INFO,
    STACK__RPC_WARN,
    STACK__RPC_ERROR
};

/* Writes all of `text`, waiting for room if it must. False if that or building the text failed. */
bool stack__rpc_write_all(int fd, const stack__buffer *text);

#endif
