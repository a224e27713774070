#include "controlplane/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MAX_CONNECTIONS = 512,
    IDLE_SECONDS = 60,
    THREAD_STACK_SIZE = 1024 * 1024
};

struct stack__plane_server {
    const stack__plane *plane;
    stack__plane_listener listener;
    struct MHD_Daemon *daemon;
    stack__buffer url;
    bool is_loopback;
};

static const char *scheme_of(const stack__plane_server *server)
{
    return server->listener.cert_pem ? "https" : "http";
}

/* ---- Requests ---- */

static const char *header(struct MHD_Connection *connection, const char *name)
{
    const char *value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

/* A report URL on the origin that the client used is one that it will trust with its token. */
static void write_base_url(stack__buffer *url, const stack__plane_server *server, const char *host)
{
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.-_:[]";
    if (server->listener.public_url)
        stack__buffer_string(url, server->listener.public_url);
    else if (*host && !host[strspn(host, allowed)])
        stack__buffer_format(url, "%s://%s", scheme_of(server), host);
    else
        stack__buffer_string(url, server->url.data);
    while (url->length && url->data[url->length - 1] == '/')
        stack__buffer_truncate(url, url->length - 1);
}

static void free_buffer(void *buffer)
{
    if (buffer)
        stack__buffer_free(buffer);
    free(buffer);
}

static enum MHD_Result send_answer(struct MHD_Connection *connection, stack__plane_answer *answer)
{
    stack__buffer *body = malloc(sizeof *body);
    if (!body) {
        stack__buffer_free(&answer->body);
        return MHD_NO;
    }
    *body = answer->body;
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        body->length, body->data, free_buffer, body);
    if (!response) {
        free_buffer(body);
        return MHD_NO;
    }
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, answer->content_type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    if (answer->status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    enum MHD_Result result = MHD_queue_response(connection, answer->status, response);
    MHD_destroy_response(response);
    return result;
}

/* Runs once for the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_length, void **state)
{
    (void)version;
    const stack__plane_server *server = context;
    stack__buffer *body = *state;
    if (!body) {
        if (!(*state = body = calloc(1, sizeof *body)))
            return MHD_NO;
        body->limit = (size_t)STACK__MAX_REQUEST_MIB << 20;
        return MHD_YES;
    }
    if (*piece_length) {
        /* Past the limit the rest is dropped: a client that is still sending reads no answer. */
        stack__buffer_append(body, piece, *piece_length);
        *piece_length = 0;
        return MHD_YES;
    }

    stack__buffer base_url = {0};
    write_base_url(&base_url, server, header(connection, MHD_HTTP_HEADER_HOST));
    if (base_url.failed) {
        stack__buffer_free(&base_url);
        return MHD_NO;
    }
    stack__plane_request request = {
        .method = method,
        .path = path,
        .base_url = stack__buffer_text(&base_url),
        .authorization = header(connection, MHD_HTTP_HEADER_AUTHORIZATION),
        .user_agent = header(connection, MHD_HTTP_HEADER_USER_AGENT),
        .body = body,
    };
    stack__plane_answer answer;
    stack__plane_handle(&answer, server->plane, &request);
    stack__buffer_free(&base_url);
    return send_answer(connection, &answer);
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode reason)
{
    (void)context, (void)connection, (void)reason;
    free_buffer(*state);
    *state = NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libmicrohttpd's. */
static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *path)
{
    (void)context, (void)connection;
    return strlen(path);
}

/* ---- Listening ---- */

typedef union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} address;

static bool describe_socket(stack__plane_server *server, int fd)
{
    address bound = {.v6 = {0}};
    socklen_t size = sizeof bound;
    if (getsockname(fd, &bound.any, &size) != 0)
        return false;
    bool is_v6 = bound.any.sa_family == AF_INET6;
    server->is_loopback = is_v6 ? IN6_IS_ADDR_LOOPBACK(&bound.v6.sin6_addr)
                                : ntohl(bound.v4.sin_addr.s_addr) >> 24 == 127;
    const char *host = server->listener.host;
    return stack__buffer_format(&server->url, strchr(host, ':') ? "%s://[%s]:%u" : "%s://%s:%u",
                                scheme_of(server), host,
                                (unsigned)ntohs(is_v6 ? bound.v6.sin6_port : bound.v4.sin_port));
}

static int listen_on(stack__plane_server *server, const struct addrinfo *place)
{
    int yes = 1, fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return -1;
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0 &&
        describe_socket(server, fd))
        return fd;
    int problem = errno;
    close(fd);
    errno = problem;
    return -1;
}

static int open_socket(stack__plane_server *server, stack__buffer *problem)
{
    const stack__plane_listener *listener = &server->listener;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *places;
    int fd = -1, unresolved = getaddrinfo(listener->host, listener->port, &hints, &places);
    const char *reason = unresolved ? gai_strerror(unresolved) : "";
    if (!unresolved) {
        for (const struct addrinfo *place = places; place && fd < 0; place = place->ai_next) {
            fd = listen_on(server, place);
            reason = strerror(errno);
            if (errno == EADDRINUSE) /* Another address would share the name with a stranger. */
                break;
        }
        freeaddrinfo(places);
    }
    if (fd < 0)
        stack__buffer_format(problem, "cannot listen on %s port %s: %s; choose another --listen",
                             listener->host, listener->port, reason);
    return fd;
}

static struct MHD_Daemon *start_daemon(stack__plane_server *server, int fd)
{
    const stack__plane_listener *listener = &server->listener;
    /* Without a certificate the list ends before the last two options. */
    return MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
            (listener->cert_pem ? MHD_USE_TLS : 0),
        0, NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL, MHD_OPTION_UNESCAPE_CALLBACK,
        leave_encoded, NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_THREAD_STACK_SIZE,
        (size_t)THREAD_STACK_SIZE, listener->cert_pem ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END,
        listener->cert_pem, MHD_OPTION_HTTPS_MEM_KEY, listener->key_pem, MHD_OPTION_END);
}

stack__plane_server *stack__plane_server_start(const stack__plane *plane,
                                               const stack__plane_listener *listener,
                                               stack__buffer *problem)
{
    stack__plane_server *server = calloc(1, sizeof *server);
    if (!server) {
        stack__buffer_string(problem, "out of memory");
        return NULL;
    }
    server->plane = plane;
    server->listener = *listener;
    int fd = open_socket(server, problem);
    if (fd >= 0 && (server->daemon = start_daemon(server, fd)))
        return server;
    /* The socket is not closed here: libmicrohttpd closes it on most of its failures. */
    if (fd >= 0 && !listener->cert_pem)
        stack__buffer_string(problem, "cannot start the HTTP server");
    else if (fd >= 0)
        stack__buffer_string(problem, MHD_is_feature_supported(MHD_FEATURE_TLS) == MHD_YES
                                          ? "cannot start HTTPS; the certificate and its key must "
                                            "be PEM, belong together and need no passphrase"
                                          : "this build's libmicrohttpd has no TLS");
    stack__plane_server_stop(server);
    return NULL;
}

const char *stack__plane_server_url(const stack__plane_server *server)
{
    return server->url.data;
}

bool stack__plane_server_is_loopback(const stack__plane_server *server)
{
    return server->is_loopback;
}

void stack__plane_server_stop(stack__plane_server *server)
{
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    stack__buffer_free(&server->url);
    free(server);
}
