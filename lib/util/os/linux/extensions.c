#include "util/os/posix/extensions.h"

#include "util/os/socket.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

bool stack__posix_pipe(int ends[2])
{
    return pipe2(ends, O_CLOEXEC) == 0;
}

/* One descriptor for each running call, where a pipe takes two. */
bool stack__posix_event(int ends[2])
{
    ends[0] = ends[1] = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return ends[0] >= 0;
}

int stack__socket_open(int family, int type, int protocol)
{
    return socket(family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, protocol);
}

void stack__posix_discard_signal(const sigset_t *set)
{
    sigtimedwait(set, NULL, &(struct timespec){0});
}

clockid_t stack__posix_choose_clock(pthread_condattr_t *attributes)
{
    return pthread_condattr_setclock(attributes, CLOCK_MONOTONIC) == 0 ? CLOCK_MONOTONIC
                                                                       : CLOCK_REALTIME;
}
