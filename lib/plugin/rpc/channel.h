/* gRPC over HTTP/2 for one connection. It does no I/O: bytes go in, and calls and bytes come out.
 */
#ifndef STACK_PLUGIN_RPC_CHANNEL_H
#define STACK_PLUGIN_RPC_CHANNEL_H

#include "plugin/rpc/call.h"

/* What a process's channels have in common. */
typedef struct stack__rpc_dispatcher {
    const stack__rpc_service *service;
    /* Has the call run and then passed to stack__rpc_channel_finish; false if it cannot. */
    bool (*start)(void *runner, stack__rpc_call *call);
    void *runner;
    size_t running;
    bool stopping; /* New calls are refused. The host's Shutdown call sets this. */
} stack__rpc_dispatcher;

typedef struct stack__rpc_channel stack__rpc_channel;

stack__rpc_channel *stack__rpc_channel_new(stack__rpc_dispatcher *dispatcher);
/* Cancels the running calls. The channel is freed when the last of them has finished. */
void stack__rpc_channel_close(stack__rpc_channel *channel);

/* Each returns false when the connection cannot go on. The second appends a batch of frames, or
 * nothing when there is nothing to send. */
bool stack__rpc_channel_receive(stack__rpc_channel *channel, const void *bytes, size_t length);
bool stack__rpc_channel_send(stack__rpc_channel *channel, stack__buffer *out);

/* Whether the peer has opened with HTTP/2's preface and settings. */
bool stack__rpc_channel_greeted(const stack__rpc_channel *channel);
/* Whether a reply is still to be sent. */
bool stack__rpc_channel_replying(const stack__rpc_channel *channel);

void stack__rpc_channel_cancel(stack__rpc_channel *channel);
/* Takes back a call that has run, and queues its reply if the peer still wants it. */
void stack__rpc_channel_finish(stack__rpc_call *call);

#endif
