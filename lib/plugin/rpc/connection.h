/* One accepted socket: moves bytes, through TLS if there is any, to and from its channel. */
#ifndef STACK_PLUGIN_RPC_CONNECTION_H
#define STACK_PLUGIN_RPC_CONNECTION_H

#include "plugin/rpc/channel.h"

#include <openssl/types.h>

typedef struct stack__rpc_connection {
    int fd;
    SSL *ssl;
    stack__rpc_dispatcher *dispatcher;
    stack__rpc_channel *channel; /* NULL until the peer has passed TLS. */
    stack__buffer output;
    size_t output_sent;
    bool blocked; /* Waiting for room in the socket. */
    int64_t accepted_ms;
    int64_t active_ms; /* When the server last saw it in use. */
} stack__rpc_connection;

/* Takes `fd`, even when it fails. `tls` may be NULL. */
bool stack__rpc_connection_open(stack__rpc_connection *connection, int fd, SSL_CTX *tls,
                                stack__rpc_dispatcher *dispatcher);
void stack__rpc_connection_close(stack__rpc_connection *connection);

/* Neither waits. Each returns false when the connection is over. */
bool stack__rpc_connection_read(stack__rpc_connection *connection);
bool stack__rpc_connection_write(stack__rpc_connection *connection);

/* Whether the peer has shown the host's certificate or, without TLS, has spoken HTTP/2. */
bool stack__rpc_connection_admitted(const stack__rpc_connection *connection);
/* Whether a reply is still to be written. */
bool stack__rpc_connection_replying(const stack__rpc_connection *connection);

#endif
