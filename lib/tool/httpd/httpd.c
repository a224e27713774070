#include "tool/httpd/httpd.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MAX_HOST = 255,
    MAX_CONNECTIONS = 512,
    IDLE_SECONDS = 60,
    THREAD_STACK_SIZE = 1024 * 1024
};

typedef struct endpoint {
    char host[MAX_HOST + 1];
    const char *port;
} endpoint;

static bool split_address(endpoint *place, const char *text)
{
    const char *colon = strrchr(text, ':');
    if (!colon)
        return false;
    bool bracketed = text[0] == '[' && colon[-1] == ']';
    const char *host = text + bracketed;
    size_t length = (size_t)(colon - host) - bracketed;
    if (!length || length > MAX_HOST || (!bracketed && memchr(host, ':', length)))
        return false;
    memcpy(place->host, host, length);
    place->host[length] = '\0';
    place->port = colon + 1;
    char *end;
    return *place->port >= '0' && *place->port <= '9' &&
           strtoul(place->port, &end, 10) <= UINT16_MAX && !*end;
}

bool stack__httpd_is_address(const char *listen)
{
    endpoint place;
    return split_address(&place, listen);
}

static bool describe_socket(stack__httpd *server, int fd)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {.v6 = {0}};
    socklen_t size = sizeof bound;
    if (getsockname(fd, &bound.any, &size) != 0)
        return false;
    bool is_v6 = bound.any.sa_family == AF_INET6;
    server->is_loopback = is_v6 ? IN6_IS_ADDR_LOOPBACK(&bound.v6.sin6_addr)
                                : ntohl(bound.v4.sin_addr.s_addr) >> 24 == 127;
    return stack__buffer_format(&server->url, "%s://%.*s:%u", server->cert_pem ? "https" : "http",
                                (int)(strrchr(server->listen, ':') - server->listen),
                                server->listen,
                                (unsigned)ntohs(is_v6 ? bound.v6.sin6_port : bound.v4.sin_port));
}

static int listen_on(stack__httpd *server, const struct addrinfo *place)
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

static int open_socket(stack__httpd *server, stack__buffer *problem)
{
    endpoint wanted;
    if (!split_address(&wanted, server->listen)) {
        stack__buffer_format(problem, "\"%s\" is not HOST:PORT", server->listen);
        return -1;
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *places;
    int fd = -1, unresolved = getaddrinfo(wanted.host, wanted.port, &hints, &places);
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
                             wanted.host, wanted.port, reason);
    return fd;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libmicrohttpd's. */
static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *path)
{
    (void)context, (void)connection;
    return strlen(path);
}

bool stack__httpd_start(stack__httpd *server, stack__buffer *problem)
{
    int fd = open_socket(server, problem);
    if (fd < 0)
        return false;
    /* Without a certificate the list ends before the last two options. */
    /* clang-format off */
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
            (server->cert_pem ? MHD_USE_TLS : 0),
        0, NULL, NULL, server->on_request, server->context,
        MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_NOTIFY_COMPLETED, server->on_request_end, server->context,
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

    /* The socket is not closed here: libmicrohttpd closes it on most of its failures. */
    if (!server->cert_pem)
        stack__buffer_string(problem, "cannot start the HTTP server");
    else if (MHD_is_feature_supported(MHD_FEATURE_TLS) != MHD_YES)
        stack__buffer_string(problem, "this build's libmicrohttpd has no TLS");
    else
        stack__buffer_string(problem, "cannot start HTTPS; the certificate and its key must be "
                                      "PEM, belong together and need no passphrase");
    return false;
}

void stack__httpd_stop(stack__httpd *server)
{
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    server->daemon = NULL;
    stack__buffer_free(&server->url);
}
