#include "os/socket.h"

#include "os/posix/extensions.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const unsigned char ipv4_prefix[12] = {[10] = 0xFF, [11] = 0xFF};

int stack__socket_open(int family, int type, int protocol)
{
    return stack__posix_socket(family, type, protocol);
}

int stack__socket_accept(int listener)
{
    return stack__posix_accept(listener);
}

static ptrdiff_t outcome_of(ssize_t result)
{
    if (result > 0)
        return result;
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? STACK__SOCKET_LATER
                                                             : STACK__SOCKET_OVER;
}

ptrdiff_t stack__socket_receive(int fd, void *bytes, size_t room)
{
    return outcome_of(read(fd, bytes, room));
}

ptrdiff_t stack__socket_send(int fd, const void *bytes, size_t length)
{
    return outcome_of(write(fd, bytes, length));
}

void stack__socket_close(int fd)
{
    int cause = errno;
    if (fd >= 0)
        close(fd);
    errno = cause;
}

bool stack__address_parse(unsigned char address[16], const char *text, size_t length)
{
    if (length >= 2 && text[0] == '[' && text[length - 1] == ']') {
        text++;
        length -= 2;
    }
    char copy[INET6_ADDRSTRLEN] = "";
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    memcpy(address, ipv4_prefix, sizeof ipv4_prefix);
    return inet_pton(AF_INET, copy, address + sizeof ipv4_prefix) == 1 ||
           inet_pton(AF_INET6, copy, address) == 1;
}

bool stack__address_is_loopback(const unsigned char address[16])
{
    return !memcmp(address, &in6addr_loopback, sizeof in6addr_loopback) ||
           (!memcmp(address, ipv4_prefix, sizeof ipv4_prefix) && address[12] == 127);
}

static bool describe(stack__tcp_listener *listener, int fd)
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
    *listener = (stack__tcp_listener){
        .fd = fd,
        .port = ntohs(is_v6 ? bound.v6.sin6_port : bound.v4.sin_port),
        .is_loopback = is_v6 ? stack__address_is_loopback(bound.v6.sin6_addr.s6_addr)
                             : ntohl(bound.v4.sin_addr.s_addr) >> 24 == 127,
    };
    return true;
}

static bool listen_on(stack__tcp_listener *listener, const struct addrinfo *place)
{
    int yes = 1, fd = stack__posix_socket(place->ai_family, SOCK_STREAM, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0 &&
        describe(listener, fd))
        return true;
    stack__socket_close(fd);
    return false;
}

const char *stack__tcp_listen(stack__tcp_listener *listener, const char *host, const char *port)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *places;
    int unresolved = getaddrinfo(host, port, &hints, &places), problem = EADDRNOTAVAIL;
    if (unresolved)
        return gai_strerror(unresolved);
    /* Where one address is in use, another would share the name with a stranger. */
    for (const struct addrinfo *place = places; place && problem && problem != EADDRINUSE;
         place = place->ai_next)
        problem = listen_on(listener, place) ? 0 : errno;
    freeaddrinfo(places);
    return problem ? strerror(problem) : NULL;
}
