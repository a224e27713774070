#include "plugin/rpc/connection.h"

#include "plugin/rpc/log.h"
#include "plugin/rpc/tls.h"
#include "util/base/wipe.h"
#include "util/os/clock.h"
#include "util/os/socket.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdio.h>

bool stack__rpc_connection_open(stack__rpc_connection *connection, int fd, SSL_CTX *tls,
                                stack__rpc_dispatcher *dispatcher)
{
    *connection = (stack__rpc_connection){
        .fd = fd, .dispatcher = dispatcher, .accepted_ms = stack__clock_now_ms()};
    if (tls)
        connection->ssl = SSL_new(tls);
    else
        connection->channel = stack__rpc_channel_new(dispatcher);
    if (connection->channel || (connection->ssl && SSL_set_fd(connection->ssl, fd)))
        return true;
    stack__rpc_connection_close(connection);
    return false;
}

void stack__rpc_connection_close(stack__rpc_connection *connection)
{
    if (connection->channel)
        stack__rpc_channel_close(connection->channel);
    SSL_free(connection->ssl);
    /* Errors left in this thread's queue would be taken for the next connection's. */
    if (connection->ssl)
        ERR_clear_error();
    stack__buffer_free(&connection->output);
    stack__socket_close(connection->fd);
}

static ptrdiff_t tls_outcome(stack__rpc_connection *connection, int result)
{
    if (result > 0)
        return result;
    int error = SSL_get_error(connection->ssl, result);
    connection->blocked |= error == SSL_ERROR_WANT_WRITE;
    return error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE ? STACK__SOCKET_LATER
                                                                         : STACK__SOCKET_OVER;
}

static bool shake_hands(stack__rpc_connection *connection)
{
    connection->blocked = false;
    ptrdiff_t outcome = tls_outcome(connection, stack__rpc_tls_accept(connection->ssl));
    if (outcome == STACK__SOCKET_LATER)
        return true;
    if (outcome == STACK__SOCKET_OVER) {
        const char *reason = ERR_reason_error_string(ERR_peek_error());
        char message[160];
        snprintf(message, sizeof message, "Refused a connection during the TLS handshake: %s",
                 reason ? reason : "it was closed");
        stack__rpc_log(STACK__RPC_WARN, NULL, message);
        return false;
    }
    connection->channel = stack__rpc_channel_new(connection->dispatcher);
    return connection->channel != NULL;
}

static bool read_once(stack__rpc_connection *connection)
{
    char bytes[SSL3_RT_MAX_PLAIN_LENGTH];
    ptrdiff_t count = connection->ssl
                          ? tls_outcome(connection, SSL_read(connection->ssl, bytes, sizeof bytes))
                          : stack__socket_receive(connection->fd, bytes, sizeof bytes);
    if (count <= 0)
        return count == STACK__SOCKET_LATER;
    bool understood = stack__rpc_channel_receive(connection->channel, bytes, (size_t)count);
    stack__wipe(bytes, (size_t)count);
    if (!understood)
        stack__rpc_log(STACK__RPC_WARN, NULL, "Closed a connection that broke HTTP/2's rules");
    return understood;
}

/* OpenSSL reads ahead, and poll does not see what it holds. */
static bool holds_input(const stack__rpc_connection *connection)
{
    return connection->ssl && SSL_has_pending(connection->ssl) && SSL_want_nothing(connection->ssl);
}

bool stack__rpc_connection_read(stack__rpc_connection *connection)
{
    if (!connection->channel && !shake_hands(connection))
        return false;
    if (!connection->channel)
        return true;
    do {
        if (!read_once(connection))
            return false;
    } while (holds_input(connection));
    return true;
}

static ptrdiff_t write_once(stack__rpc_connection *connection)
{
    const char *bytes = connection->output.data + connection->output_sent;
    size_t length = connection->output.length - connection->output_sent;
    if (connection->ssl)
        return tls_outcome(connection, SSL_write(connection->ssl, bytes, (int)length));
    return stack__socket_send(connection->fd, bytes, length);
}

bool stack__rpc_connection_write(stack__rpc_connection *connection)
{
    if (!connection->channel)
        return true;
    for (;;) {
        if (connection->output_sent == connection->output.length) {
            stack__buffer_truncate(&connection->output, 0);
            connection->output_sent = 0;
            if (!stack__rpc_channel_send(connection->channel, &connection->output))
                return false;
        }
        connection->blocked = connection->output.length > 0;
        if (!connection->blocked)
            return true;
        ptrdiff_t count = write_once(connection);
        if (count <= 0)
            return count == STACK__SOCKET_LATER;
        connection->output_sent += (size_t)count;
    }
}

bool stack__rpc_connection_admitted(const stack__rpc_connection *connection)
{
    return connection->channel &&
           (connection->ssl || stack__rpc_channel_greeted(connection->channel));
}

bool stack__rpc_connection_replying(const stack__rpc_connection *connection)
{
    return connection->channel &&
           (connection->output.length || stack__rpc_channel_replying(connection->channel));
}
