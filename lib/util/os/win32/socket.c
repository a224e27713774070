/* A SOCKET is a handle, and Windows promises that a handle fits in 32 bits. */
#include "util/os/socket.h"

#include "util/os/listener.h"

#include "util/os/common/native.h"
#include "util/os/problem.h"
#include "util/os/win32/problem.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <ws2tcpip.h>

int stack__native_socket_problem(void)
{
    return stack__win32_problem((DWORD)WSAGetLastError());
}

/* Starting twice does no harm, and nothing ends it. */
int stack__native_start_sockets(void)
{
    static atomic_bool started;
    WSADATA details;
    int code = started ? 0 : WSAStartup(MAKEWORD(2, 2), &details);
    started = code == 0;
    return code ? stack__win32_problem((DWORD)code) : 0;
}

const char *stack__native_lookup_text(int result)
{
    return stack__problem_text(stack__win32_problem((DWORD)result));
}

static int adopt(SOCKET made)
{
    u_long yes = 1;
    if (made != INVALID_SOCKET && ioctlsocket(made, (long)FIONBIO, &yes) == 0)
        return (int)made;
    errno = stack__native_socket_problem();
    stack__socket_close((int)made);
    return -1;
}

int stack__socket_open(int family, int type, int protocol)
{
    stack__native_start_sockets();
    return adopt(WSASocketW(family, type, protocol, NULL, 0,
                            WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT));
}

static bool switch_on(int fd, int level, int option)
{
    const BOOL yes = TRUE;
    return setsockopt((SOCKET)fd, level, option, (const char *)&yes, sizeof yes) == 0;
}

int stack__socket_accept(int listener)
{
    int fd = adopt(accept((SOCKET)listener, NULL, NULL));
    if (fd >= 0) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a socket is a handle. */
        SetHandleInformation((HANDLE)(intptr_t)fd, HANDLE_FLAG_INHERIT, 0);
        /* Or a short reply would wait for the acknowledgement of the one before. */
        switch_on(fd, IPPROTO_TCP, TCP_NODELAY);
    }
    return fd;
}

/* Here SO_REUSEADDR would let another program take over a port that is in use. */
bool stack__native_claim_port(int fd)
{
    return switch_on(fd, SOL_SOCKET, SO_EXCLUSIVEADDRUSE);
}

static ptrdiff_t outcome_of(int result)
{
    if (result > 0)
        return result;
    return result < 0 && WSAGetLastError() == WSAEWOULDBLOCK ? STACK__SOCKET_LATER
                                                             : STACK__SOCKET_OVER;
}

ptrdiff_t stack__socket_receive(int fd, void *bytes, size_t room)
{
    return outcome_of(recv((SOCKET)fd, bytes, room < INT_MAX ? (int)room : INT_MAX, 0));
}

ptrdiff_t stack__socket_send(int fd, const void *bytes, size_t length)
{
    return outcome_of(send((SOCKET)fd, bytes, length < INT_MAX ? (int)length : INT_MAX, 0));
}

void stack__socket_close(int fd)
{
    int cause = WSAGetLastError();
    if (fd >= 0)
        closesocket((SOCKET)fd);
    WSASetLastError(cause);
}

void stack__socket_guard_writes(void (*work)(void *context), void *context)
{
    work(context);
}
