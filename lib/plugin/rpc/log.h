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

#endif
