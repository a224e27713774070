#include "stack/monitor.h"

#include "base/clock.h"

#include <time.h>

enum {
    LOOK_EVERY_NS = 50000000,
    SECOND_NS = 1000000000
};

bool stack__monitor_init(stack__monitor *monitor)
{
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return false;
    bool ready = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 &&
                 pthread_cond_init(&monitor->changed, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    if (ready && pthread_mutex_init(&monitor->lock, NULL) != 0) {
        pthread_cond_destroy(&monitor->changed);
        return false;
    }
    return ready;
}

void stack__monitor_destroy(stack__monitor *monitor)
{
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
}

bool stack__monitor_wait(stack__monitor *monitor, int cancel_fd)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += LOOK_EVERY_NS;
    until.tv_sec += until.tv_nsec / SECOND_NS;
    until.tv_nsec %= SECOND_NS;
    pthread_cond_timedwait(&monitor->changed, &monitor->lock, &until);
    return !stack__is_cancelled(cancel_fd);
}

bool stack__is_cancelled(int cancel_fd)
{
    return cancel_fd >= 0 && stack__wait_readable(cancel_fd, 0);
}
