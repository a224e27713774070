/* For macOS and the BSDs, in calls that Linux has too, so that its tests can run this file. */
#include "util/os/posix/extensions.h"

#include "util/os/plain/spawn_lock.h"
#include "util/os/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

static pthread_mutex_t no_spawning = PTHREAD_MUTEX_INITIALIZER;

void stack__spawn_lock(void)
{
    pthread_mutex_lock(&no_spawning);
}

void stack__spawn_unlock(void)
{
    pthread_mutex_unlock(&no_spawning);
}

/* Neither fcntl fails on an open descriptor. */
bool stack__spawn_mark_and_unlock(bool made, const int *fds, size_t count, int status_flags)
{
    int cause = errno;
    for (size_t i = 0; made && i < count; i++) {
        fcntl(fds[i], F_SETFD, FD_CLOEXEC);
        fcntl(fds[i], F_SETFL, status_flags);
    }
    stack__spawn_unlock();
    errno = cause;
    return made;
}

bool stack__posix_pipe(int ends[2])
{
    stack__spawn_lock();
    return stack__spawn_mark_and_unlock(pipe(ends) == 0, ends, 2, 0);
}

bool stack__posix_event(int ends[2])
{
    stack__spawn_lock();
    return stack__spawn_mark_and_unlock(pipe(ends) == 0, ends, 2, O_NONBLOCK);
}

int stack__socket_open(int family, int type, int protocol)
{
    stack__spawn_lock();
    int fd = socket(family, type, protocol);
    stack__spawn_mark_and_unlock(fd >= 0, &fd, 1, O_NONBLOCK);
    return fd;
}

void stack__posix_discard_signal(const sigset_t *set)
{
    int number;
    sigwait(set, &number);
}

clockid_t stack__posix_choose_clock(pthread_condattr_t *attributes)
{
    (void)attributes;
    return CLOCK_REALTIME;
}
