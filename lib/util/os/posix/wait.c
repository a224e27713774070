#include "util/os/wait.h"

#include "util/os/clock.h"
#include "util/os/common/native.h"
#include "util/os/posix/extensions.h"

#include <limits.h>
#include <poll.h>
#include <unistd.h>

void stack__wait_any(stack__wait_item *watches, size_t count, int64_t deadline_ms)
{
    /* A hang-up is asked for by name, since macOS ignores an entry that asks for nothing. */
    static const short events[] = {[STACK__WAIT_READABLE] = POLLIN,
                                   [STACK__WAIT_READABLE_OR_WRITABLE] = POLLIN | POLLOUT,
                                   [STACK__WAIT_HUNG_UP] = POLLHUP};
    struct pollfd polled[STACK__MAX_WATCHES];
    for (size_t i = 0; i < count; i++)
        polled[i] = (struct pollfd){watches[i].fd, events[watches[i].interest], 0};
    int64_t left = deadline_ms - stack__clock_now_ms();
    poll(polled, (nfds_t)count, left < 0 ? 0 : left > INT_MAX ? INT_MAX : (int)left);
    for (size_t i = 0; i < count; i++)
        watches[i].ready = polled[i].revents != 0;
}

void stack__native_wait_for_pipes(stack__wait_item *watches, size_t count, int64_t deadline_ms)
{
    stack__wait_any(watches, count, deadline_ms);
}

int stack__output_reader_fd(void)
{
    return STDOUT_FILENO;
}

bool stack__event_open(stack__event *event)
{
    int ends[2];
    bool opened = stack__posix_event(ends);
    *event = opened ? (stack__event){ends[0], ends[1]} : STACK__NO_EVENT;
    return opened;
}

void stack__event_raise(const stack__event *event)
{
    const uint64_t one = 1;
    /* This fails only when the descriptor is full, and so readable already. */
    ssize_t written = write(event->write_fd, &one, sizeof one);
    (void)written;
}

void stack__event_clear(const stack__event *event)
{
    uint64_t counts[16];
    ssize_t taken = read(event->fd, counts, sizeof counts);
    (void)taken;
}

void stack__event_close(stack__event *event)
{
    if (event->write_fd != event->fd)
        close(event->write_fd);
    if (event->fd >= 0)
        close(event->fd);
    *event = STACK__NO_EVENT;
}
