#include "stackctl/common/httpd/httpd.h"

#include "stackctl/common/input.h"
#include "util/os/clock.h"
#include "util/os/file.h"
#include "util/os/listener.h"

#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_HOST = 255,
    MAX_CONNECTIONS = 512,
    IDLE_SECONDS = 60,
    THREAD_STACK_SIZE = 1024 * 1024
};

static bool split_address(job_context *job, http_server *server)
{
    const char *text = server->listen, *colon = strrchr(text, ':');
    if (!colon)
        return false;
    bool bracketed = text[0] == '[' && colon[-1] == ']';
    const char *host = text + bracketed;
    size_t length = (size_t)(colon - host) - bracketed;
    server->host = job_copy(job, host, length);
    server->port = colon + 1;
    return length && length <= MAX_HOST && (bracketed || !strchr(server->host, ':')) && colon[1] &&
           stack__text_has_only(server->port, STACK__DIGITS) &&
           strtoul(server->port, NULL, 10) <= UINT16_MAX;
}

bool httpd_prepare(job_context *job, http_server *server)
{
    if (!split_address(job, server))
        return JOB_MISUSE(job, "--listen takes HOST:PORT, such as 127.0.0.1:8443 or [::1]:0");
    if (!server->cert_file != !server->key_file)
        return JOB_MISUSE(job, "give both --tls-cert-file and --tls-key-file, or neither");
    if (server->cert_file && MHD_is_feature_supported(MHD_FEATURE_TLS) != MHD_YES)
        return JOB_FAIL(
            job, "this build of stackctl cannot serve HTTPS; leave out --tls-cert-file and "
                 "--tls-key-file and put a proxy with TLS in front of it, or use a Linux build");
    server->log = job->say;
    return !server->cert_file || ((server->cert_pem = input_read_lines(job, server->cert_file)) &&
                                  (server->key_pem = input_read_lines(job, server->key_file)));
}

static struct MHD_Response *new_response(const http_exchange *exchange)
{
    if (exchange->file < 0) {
        void *bytes; /* Only read. */
        memcpy(&bytes, &exchange->answer.data, sizeof bytes);
        return MHD_create_response_from_buffer(exchange->answer.length, bytes,
                                               MHD_RESPMEM_PERSISTENT);
    }
    stack__fs_info info;
    struct MHD_Response *response = NULL;
    if (stack__fs_describe_fd(&info, exchange->file) == 0)
        response = MHD_create_response_from_fd64((uint64_t)info.size, exchange->file);
    if (!response)
        stack__fs_close(exchange->file);
    return response;
}

static enum MHD_Result send_answer(const http_exchange *exchange)
{
    const char *const headers[][2] = {
        {MHD_HTTP_HEADER_CACHE_CONTROL, "no-store"},
        {MHD_HTTP_HEADER_CONTENT_TYPE, exchange->content_type},
        {MHD_HTTP_HEADER_WWW_AUTHENTICATE,
         exchange->status == MHD_HTTP_UNAUTHORIZED ? "Bearer" : NULL},
        {exchange->header, exchange->header_value},
    };
    struct MHD_Response *response = new_response(exchange);
    if (!response)
        return MHD_NO;
    bool ok = true;
    for (size_t i = 0; i < STACK__COUNT(headers); i++)
        ok = ok &&
             (!headers[i][1] || MHD_add_response_header(response, headers[i][0], headers[i][1]));
    ok = ok && MHD_queue_response(exchange->connection, exchange->status, response);
    MHD_destroy_response(response);
    return ok ? MHD_YES : MHD_NO;
}

static void hold_back(const http_server *server, int64_t delay_ms)
{
    stack__wait_item stopping = {.fd = server->stopping.fd};
    for (int64_t end = stack__clock_now_ms() + delay_ms;
         !stopping.ready && stack__clock_now_ms() < end;)
        stack__wait_any(&stopping, 1, end);
}

/* Runs once for the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_length, void **state)
{
    (void)version;
    const http_server *server = context;
    http_exchange *exchange = *state;
    if (!exchange) {
        if (!(*state = exchange = malloc(sizeof *exchange)))
            return MHD_NO;
        *exchange = (http_exchange){.job = {.is_log = true, .say = server->log},
                                    .method = method,
                                    .path = path,
                                    .body.limit = server->body_limit,
                                    .connection = connection,
                                    .file = -1};
        return MHD_YES;
    }
    if (*piece_length) {
        /* Past the limit the rest is dropped: a client that is still sending reads no answer. */
        if (server->body_limit)
            stack__buffer_append(&exchange->body, piece, *piece_length);
        *piece_length = 0;
        return MHD_YES;
    }
    exchange_begin(exchange);
    server->handle(exchange, server->context);
    hold_back(server, exchange->delay_ms);
    return exchange->loses_answer ? MHD_NO : send_answer(exchange);
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode reason)
{
    (void)context, (void)connection, (void)reason;
    http_exchange *exchange = *state;
    if (exchange) {
        stack__buffer_free(&exchange->body);
        job_free(&exchange->job);
    }
    free(exchange);
    *state = NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libmicrohttpd's. */
static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *path)
{
    (void)context, (void)connection;
    return strlen(path);
}

bool httpd_start(job_context *job, http_server *server)
{
    stack__tcp_listener listener;
    const char *reason = stack__tcp_listen(&listener, server->host, server->port);
    if (reason)
        return JOB_FAIL(job, "cannot listen on %s port %s: %s; choose another --listen",
                        server->host, server->port, reason);
    server->url = job_format(job, "%s://%.*s%u", server->cert_pem ? "https" : "http",
                             (int)(server->port - server->listen), server->listen, listener.port);
    if (!server->cert_pem && !listener.is_loopback)
        JOB_WARN(job,
                 "other machines can connect, and without --tls-cert-file secrets travel in clear");
    if (!stack__event_open(&server->stopping)) {
        int problem = errno;
        stack__socket_close(listener.fd);
        return job_check(job, problem, "cannot start the HTTP server");
    }
    /* Without a certificate the list ends before the last two options. */
    /* clang-format off */
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC |
            (server->cert_pem ? MHD_USE_TLS : 0),
        0, NULL, NULL, on_request, server,
        MHD_OPTION_LISTEN_SOCKET, (MHD_socket)listener.fd,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)THREAD_STACK_SIZE,
        server->cert_pem ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, server->cert_pem,
        MHD_OPTION_HTTPS_MEM_KEY, server->key_pem,
        MHD_OPTION_END);
    /* clang-format on */
    if (server->daemon)
        return true;

    stack__event_close(&server->stopping);
    /* The socket is not closed here: libmicrohttpd closes it on most of its failures. */
    if (!server->cert_pem)
        return JOB_FAIL(job, "cannot start the HTTP server");
    return JOB_FAIL(job, "cannot start HTTPS; the certificate and its key must be PEM, belong "
                         "together and need no passphrase");
}

void httpd_stop(http_server *server)
{
    if (!server->daemon)
        return;
    stack__event_raise(&server->stopping);
    MHD_stop_daemon(server->daemon);
    stack__event_close(&server->stopping);
    server->daemon = NULL;
}
