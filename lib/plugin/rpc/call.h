/* One call: its framed request, its reply or stream of messages, and its cancellation. */
#ifndef STACK_PLUGIN_RPC_CALL_H
#define STACK_PLUGIN_RPC_CALL_H

#include "plugin/rpc/rpc.h"
#include "util/os/thread.h"
#include "util/os/wait.h"

#include <stdint.h>

enum {
    STACK__RPC_PREFIX_SIZE = 5 /* A compression flag and a big-endian length. */
};

typedef enum stack__rpc_route {
    STACK__RPC_ROUTE_UNKNOWN,
    STACK__RPC_ROUTE_METHOD,
    STACK__RPC_ROUTE_STOP,
    STACK__RPC_ROUTE_SHUTDOWN,
    STACK__RPC_ROUTE_HEALTH,
    STACK__RPC_ROUTE_SILENT_STREAM
} stack__rpc_route;

struct stack__rpc_call {
    /* The I/O thread's. */
    struct stack__rpc_channel *channel;
    stack__rpc_call *next, **link;
    int32_t stream; /* 0 once it has closed. */
    stack__rpc_route route;
    bool receiving, running;
    uint8_t prefix[STACK__RPC_PREFIX_SIZE];
    size_t prefix_length, claimed_length, sent;
    bool streams, starved; /* The second: HTTP/2 waits to hear that there is more to send. */
    stack__buffer batch;   /* Framed messages, of which `sent` bytes have gone. */

    /* A worker's while the call is running. */
    stack__rpc_call *next_queued;
    const stack__rpc_service *service;
    void *session;
    const void *method;
    stack__buffer request, reply;
    stack__rpc_status status;
    const char *problem; /* Static text that explains a status; may be NULL. */

    /* Shared. */
    stack__monitor *lock;
    bool cancelled;
    stack__event cancellation;
    stack__buffer queued;     /* The next batch. */
    const stack__event *wake; /* Raised when that stops being empty; may be NULL. */
};

stack__rpc_call *stack__rpc_call_new(const stack__rpc_service *service);
void stack__rpc_call_free(stack__rpc_call *call);

/* Take the request's bytes in any pieces, then its end. False sets `status` and `problem`. */
bool stack__rpc_call_receive(stack__rpc_call *call, const uint8_t *bytes, size_t length);
bool stack__rpc_call_end_request(stack__rpc_call *call);

/* Sets `status` and `problem`, drops both messages and returns false. */
bool stack__rpc_call_fail(stack__rpc_call *call, stack__rpc_status status, const char *problem);

/* Runs the service's handler on this thread. */
void stack__rpc_call_run(stack__rpc_call *call);
void stack__rpc_call_cancel(stack__rpc_call *call);

/* Takes up a stream's next batch if the last has gone, and says whether there is any to send. */
bool stack__rpc_call_refill(stack__rpc_call *call);

/* How much of the framed reply or of the batch is left, and a way to move the next `length` bytes
 * to `out`. */
size_t stack__rpc_call_unsent(const stack__rpc_call *call);
bool stack__rpc_call_send(stack__rpc_call *call, stack__buffer *out, size_t length);

#endif
