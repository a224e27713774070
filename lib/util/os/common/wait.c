#include "util/os/wait.h"

#include "util/os/clock.h"

bool stack__wait_readable(int fd, int64_t milliseconds)
{
    int64_t deadline =
        milliseconds == STACK__FOREVER ? milliseconds : stack__clock_now_ms() + milliseconds;
    stack__wait_item watch = {.fd = fd};
    do
        stack__wait_any(&watch, 1, deadline);
    while (!watch.ready && stack__clock_now_ms() < deadline);
    return watch.ready;
}

bool stack__cancel_is_requested(int cancel_fd)
{
    return cancel_fd >= 0 && stack__wait_readable(cancel_fd, 0);
}
