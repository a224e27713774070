/* An HTTP/2 client joined to a channel in memory. The channel's service has the methods /echo, and
 * /refuse, which answers with the status in its request's first byte. /stream/echo and
 * /stream/refuse do the same as streams. */
#ifndef TESTS_RPC_PEER_H
#define TESTS_RPC_PEER_H

#include "plugin/rpc/channel.h"

#include <nghttp2/nghttp2.h>

enum {
    NO_STATUS = -1,
    MAX_HELD = 16
};

typedef struct exchange {
    const void *body;
    size_t length, sent;
    bool leave_open;
    int32_t stream;
    char reply[640 * 1024];
    size_t reply_length;
    int status;
    char message[128];
    bool closed;
} exchange;

typedef struct peer {
    nghttp2_session *client;
    stack__rpc_channel *channel;
    stack__rpc_dispatcher *dispatcher;
    uint64_t seed; /* Cuts the bytes that the channel gets into pieces, unless 0. */
    bool broken;
} peer;

/* Calls wait here until a test runs them. */
extern stack__rpc_call *held[MAX_HELD];
extern size_t held_count;
extern int open_sessions;

stack__rpc_dispatcher test_dispatcher(void);
void run_held(void);

void peer_open(peer *self, stack__rpc_dispatcher *dispatcher);
void peer_close(peer *self);
/* Each carries bytes both ways until neither side has any. */
void peer_request(peer *self, exchange *call, const char *path, const void *body, size_t length);
void peer_pump(peer *self);

#endif
