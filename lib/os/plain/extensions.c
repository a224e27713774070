/* For macOS and the BSDs, in calls that Linux has too, so that its tests can run this file. */
#include "os/posix/extensions.h"

#include "os/socket.h"
#include "os/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    /* Descriptors that this process has inherited are looked for up to here. */
    MAX_INHERITED_FD = 1024
};

/* A new descriptor is marked a moment after it is made, and no child may start in between. */
static pthread_mutex_t no_spawning = PTHREAD_MUTEX_INITIALIZER;

/* Marks what was made under the lock, and unlocks. Neither fcntl fails on an open descriptor. */
static bool settle(bool made, const int *fds, size_t count, int status_flags)
{
    int cause = errno;
    for (size_t i = 0; made && i < count; i++) {
        fcntl(fds[i], F_SETFD, FD_CLOEXEC);
        fcntl(fds[i], F_SETFL, status_flags);
    }
    pthread_mutex_unlock(&no_spawning);
    errno = cause;
    return made;
}

bool stack__posix_pipe(int ends[2])
{
    pthread_mutex_lock(&no_spawning);
    return settle(pipe(ends) == 0, ends, 2, 0);
}

bool stack__posix_event(int ends[2])
{
    pthread_mutex_lock(&no_spawning);
    return settle(pipe(ends) == 0, ends, 2, O_NONBLOCK);
}

int stack__socket_open(int family, int type, int protocol)
{
    pthread_mutex_lock(&no_spawning);
    int fd = socket(family, type, protocol);
    settle(fd >= 0, &fd, 1, O_NONBLOCK);
    return fd;
}

int stack__socket_accept(int listener)
{
    pthread_mutex_lock(&no_spawning);
    int fd = accept(listener, NULL, NULL);
    settle(fd >= 0, &fd, 1, O_NONBLOCK);
    return fd;
}

int stack__posix_open_for_search(const char *folder)
{
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static int make_absolute(char absolute[PATH_MAX], const char *directory, const char *program)
{
    char folder[PATH_MAX];
    if (!realpath(directory, folder))
        return errno;
    return snprintf(absolute, PATH_MAX, "%s/%s", folder, program) < PATH_MAX ? 0 : ENAMETOOLONG;
}

int stack__posix_spawn(pid_t *pid, const char *directory, const char *program,
                       posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
                       char *const *arguments, char *const *environment)
{
    /* Given a relative path and another directory, macOS starts the program and reports ENOENT. */
    char absolute[PATH_MAX];
    bool is_relative = directory && program[0] != '/';
    int error = is_relative ? make_absolute(absolute, directory, program) : 0;
    if (error)
        return error;
    pthread_mutex_lock(&no_spawning);
    for (int fd = STDERR_FILENO + 1; fd < MAX_INHERITED_FD; fd++)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    error = posix_spawn(pid, is_relative ? absolute : program, actions, attributes, arguments,
                        environment);
    pthread_mutex_unlock(&no_spawning);
    return error;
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

void stack__threads_share_heap(void)
{
}
