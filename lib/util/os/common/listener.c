/* Listening on TCP, where Winsock's calls are those of POSIX. */
#include "util/os/listener.h"
#include "util/os/common/native.h"
#include "util/os/problem.h"

#include <errno.h>
#include <string.h>
#ifdef _WIN32
#include <ws2tcpip.h>
typedef SOCKET native_socket;
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
typedef int native_socket;
#endif

static bool describe(stack__tcp_listener *listener, int fd)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {.v6 = {0}};
    socklen_t size = sizeof bound;
    if (getsockname((native_socket)fd, &bound.any, &size) != 0)
        return false;
    bool is_v6 = bound.any.sa_family == AF_INET6;
    *listener = (stack__tcp_listener){
        .fd = fd,
        .port = ntohs(is_v6 ? bound.v6.sin6_port : bound.v4.sin_port),
        .is_loopback = is_v6 ? stack__address_is_loopback(bound.v6.sin6_addr.s6_addr)
                             : ntohl(bound.v4.sin_addr.s_addr) >> 24 == 127,
    };
    return true;
}

static int listen_on(stack__tcp_listener *listener, const struct addrinfo *place)
{
    int fd = stack__socket_open(place->ai_family, SOCK_STREAM, 0);
    if (fd >= 0 && stack__native_claim_port(fd) &&
        bind((native_socket)fd, place->ai_addr, (socklen_t)place->ai_addrlen) == 0 &&
        listen((native_socket)fd, SOMAXCONN) == 0 && describe(listener, fd))
        return 0;
    int problem = stack__native_socket_problem();
    stack__socket_close(fd);
    return problem;
}

const char *stack__tcp_listen(stack__tcp_listener *listener, const char *host, const char *port)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *places;
    int problem = stack__native_start_sockets();
    if (problem)
        return stack__problem_text(problem);
    int unresolved = getaddrinfo(host, port, &hints, &places);
    if (unresolved)
        return stack__native_lookup_text(unresolved);
    problem = EADDRNOTAVAIL;
    /* Where one address is in use, another would share the name with another program. */
    for (const struct addrinfo *place = places; place && problem && problem != EADDRINUSE;
         place = place->ai_next)
        problem = listen_on(listener, place);
    freeaddrinfo(places);
    return problem ? stack__problem_text(problem) : NULL;
}

int stack__tcp_listen_locally(stack__tcp_listener *listener, unsigned port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return listen_on(listener, &(struct addrinfo){.ai_family = AF_INET,
                                                  .ai_addr = (struct sockaddr *)&address,
                                                  .ai_addrlen = sizeof address});
}
