/* A go-plugin server: handshake, mutual TLS, gRPC and workers. It knows no Terraform type. */
#ifndef STACK_PLUGIN_RPC_RPC_H
#define STACK_PLUGIN_RPC_RPC_H

#include "util/base/buffer.h"

enum {
    STACK__RPC_MAX_MESSAGE = 256 * 1024 * 1024,
    /* A stream's handler waits once this much is queued. The I/O thread holds one such batch too,
     * and the message that fills a batch may be of any size. */
    STACK__RPC_STREAM_BATCH = 256 * 1024
};

typedef enum stack__rpc_status {
    STACK__RPC_OK = 0,
    STACK__RPC_INVALID_ARGUMENT = 3,
    STACK__RPC_NOT_FOUND = 5,
    STACK__RPC_RESOURCE_EXHAUSTED = 8,
    STACK__RPC_UNIMPLEMENTED = 12,
    STACK__RPC_INTERNAL = 13,
    STACK__RPC_UNAVAILABLE = 14
} stack__rpc_status;

typedef struct stack__rpc_call stack__rpc_call;

typedef struct stack__rpc_service {
    void *context;
    /* The method behind a path, or NULL for UNIMPLEMENTED. Runs on the I/O thread. */
    const void *(*find)(const char *path);
    /* Whether the method answers with any number of messages. NULL if none does. */
    bool (*streams)(const void *method);
    /* Cancels its connection's calls in progress, and gets an empty reply from the I/O thread. */
    const char *stop_path;
    /* Each connection has a session, opened for its first call (NULL means out of memory) and
     * closed after its last call has returned. Both run on the I/O thread. */
    void *(*open_session)(void *context);
    void (*close_session)(void *session);
    /* Runs on a worker. Both messages are bare protobuf; the handler may free `request` early.
     * In a stream, `reply` is the last message, unless it stays empty. */
    stack__rpc_status (*handle)(void *session, const void *method, stack__rpc_call *call,
                                stack__buffer *request, stack__buffer *reply);
} stack__rpc_service;

/* Readable once the call is cancelled; -1 if no descriptor can be had. For the call's worker. */
int stack__rpc_cancel_fd(stack__rpc_call *call);

/* Queues a message of a stream, and waits for room if the peer is behind. For the call's worker.
 * False, with the message dropped, if the call is cancelled or memory ran out. The second fails
 * the stream. */
bool stack__rpc_send(stack__rpc_call *call, const stack__buffer *message);

/* Serves until the host shuts the plugin down or goes away, and returns the exit status.
 * With `debug_address` it prints TF_REATTACH_PROVIDERS for that provider address (for both default
 * registries if it has no host) in place of the handshake, and serves until SIGINT or SIGTERM.
 * After a status other than 0, a call that ignored its cancellation may still be running: leave
 * the service's context alive and exit. */
int stack__rpc_serve(const stack__rpc_service *service, const char *debug_address);

/* Whether the host shows lines of a level, 1 (trace) to 5 (error). */
bool stack__rpc_log_enabled(int level);
/* One line for the host's log, cut at 8 KiB; `subject` may be NULL. Safe on any thread. */
void stack__rpc_log(int level, const char *subject, const char *message);

#endif
