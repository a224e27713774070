#include "base/clock.h"

#include <limits.h>
#include <poll.h>
#include <time.h>

int64_t stack__now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool stack__wait_readable(int fd, int64_t milliseconds)
{
    int64_t deadline = stack__now_ms() + milliseconds;
    int64_t left = milliseconds > 0 ? milliseconds : 0;
    do {
        struct pollfd watched = {.fd = fd, .events = POLLIN};
        if (poll(&watched, 1, left > INT_MAX ? INT_MAX : (int)left) > 0)
            return true;
        left = deadline - stack__now_ms();
    } while (left > 0);
    return false;
}
