#include "plugin/rpc/event.h"

#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/eventfd.h>
#endif

bool stack__rpc_event_open(stack__rpc_event *event)
{
#ifdef __linux__
    event->fd = event->write_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
#else
    int ends[2];
    bool opened = pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0;
    *event = opened ? (stack__rpc_event){ends[0], ends[1]} : STACK__RPC_NO_EVENT;
#endif
    return event->fd >= 0;
}

void stack__rpc_event_raise(const stack__rpc_event *event)
{
    const uint64_t one = 1;
    /* This fails only when the descriptor is full, and so readable already. */
    ssize_t written = write(event->write_fd, &one, sizeof one);
    (void)written;
}

void stack__rpc_event_clear(const stack__rpc_event *event)
{
    uint64_t counts[16];
    ssize_t taken = read(event->fd, counts, sizeof counts);
    (void)taken;
}

void stack__rpc_event_close(stack__rpc_event *event)
{
    if (event->write_fd != event->fd)
        close(event->write_fd);
    if (event->fd >= 0)
        close(event->fd);
    *event = STACK__RPC_NO_EVENT;
}
