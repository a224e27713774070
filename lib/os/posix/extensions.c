/* For Linux and the BSDs. */
#include "os/posix/extensions.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/eventfd.h>
#endif

bool stack__posix_pipe(int ends[2])
{
    return pipe2(ends, O_CLOEXEC) == 0;
}

bool stack__posix_event(int ends[2])
{
#ifdef __linux__
    /* One descriptor for each running call, where a pipe takes two. */
    ends[0] = ends[1] = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return ends[0] >= 0;
#else
    return pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0;
#endif
}

int stack__posix_socket(int family, int type, int protocol)
{
    return socket(family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, protocol);
}

int stack__posix_accept(int listener)
{
    return accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
}

int stack__posix_open_for_search(const char *folder)
{
    return open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

int stack__posix_close_others(posix_spawn_file_actions_t *actions)
{
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 34)
    /* Ours are close-on-exec, but this process may itself have inherited some. */
    return posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
#endif
#endif
    (void)actions;
    return 0;
}

void stack__posix_discard_signal(const sigset_t *set)
{
    sigtimedwait(set, NULL, &(struct timespec){0});
}

int64_t stack__posix_changed_ns(const struct stat *status)
{
    return (int64_t)status->st_ctim.tv_sec * 1000000000 + status->st_ctim.tv_nsec;
}
