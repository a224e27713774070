#include "util/os/wait.h"

#include "util/os/clock.h"
#include "util/os/common/native.h"
#include "util/os/socket.h"

#include <errno.h>
#include <limits.h>
#include <ws2tcpip.h>

enum {
    RAISE_PATIENCE_MS = 10000
};

void stack__wait_any(stack__wait_item *watches, size_t count, int64_t deadline_ms)
{
    /* WSAPoll refuses a list with no socket, and cannot be asked for a hang-up by name. */
    WSAPOLLFD polled[STACK__MAX_WATCHES];
    ULONG used = 0;
    for (size_t i = 0; i < count; i++) {
        bool writes = watches[i].interest == STACK__WAIT_READABLE_OR_WRITABLE;
        if (watches[i].fd >= 0)
            polled[used++] = (WSAPOLLFD){(SOCKET)watches[i].fd,
                                         writes ? POLLRDNORM | POLLWRNORM : POLLRDNORM, 0};
    }
    int64_t left = deadline_ms - stack__clock_now_ms();
    int milliseconds = left < 0 ? 0 : left > INT_MAX ? INT_MAX : (int)left;
    /* As with poll, what is not a socket counts as ready, so that it is not silently ignored. */
    bool invalid = false;
    if (used)
        invalid = WSAPoll(polled, used, milliseconds) < 0 && WSAGetLastError() != WSAENOBUFS;
    else
        Sleep((DWORD)milliseconds);
    for (size_t i = 0, next = 0; i < count; i++)
        watches[i].ready = watches[i].fd >= 0 && (polled[next++].revents != 0 || invalid);
}

/* A UDP socket that is connected to itself hears from nobody else, and leaves no port waiting. */
bool stack__event_open(stack__event *event)
{
    struct sockaddr_in address = {.sin_family = AF_INET};
    struct sockaddr *any = (struct sockaddr *)&address;
    int size = sizeof address, fd = stack__socket_open(AF_INET, SOCK_DGRAM, 0);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    *event = (stack__event){fd, fd};
    if (fd >= 0 && stack__native_claim_port(fd) && bind((SOCKET)fd, any, size) == 0 &&
        getsockname((SOCKET)fd, any, &size) == 0 && connect((SOCKET)fd, any, size) == 0) {
        stack__event_clear(event); /* Of what came before it was connected. */
        return true;
    }
    errno = stack__native_socket_problem();
    stack__event_close(event);
    return false;
}

/* A send can be put off while another thread's is under way, whose byte may be taken already. */
void stack__event_raise(const stack__event *event)
{
    int64_t deadline = stack__clock_now_ms() + RAISE_PATIENCE_MS;
    while (stack__socket_send(event->write_fd, "!", 1) == STACK__SOCKET_LATER &&
           stack__clock_now_ms() < deadline) {
        stack__wait_item raised = {.fd = event->fd};
        stack__wait_any(&raised, 1, stack__clock_now_ms() + 1);
        if (raised.ready)
            return;
    }
}

void stack__event_clear(const stack__event *event)
{
    char byte;
    while (recv((SOCKET)event->fd, &byte, 1, 0) >= 0 || WSAGetLastError() == WSAEMSGSIZE)
        continue;
}

void stack__event_close(stack__event *event)
{
    stack__socket_close(event->fd);
    *event = STACK__NO_EVENT;
}
