/* The extensions that only programs use, and libstack leaves out. */
#include "util/os/listener.h"
#include "util/os/posix/extensions.h"
#include "util/os/thread.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/socket.h>
#include <unistd.h>

int stack__socket_accept(int listener)
{
    return accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
}

int stack__posix_open_for_search(const char *folder)
{
    return open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static int close_others(posix_spawn_file_actions_t *actions)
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

int stack__posix_spawn(pid_t *pid, const char *directory, const char *program,
                       posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
                       char *const *arguments, char *const *environment)
{
    (void)directory;
    int error = close_others(actions);
    return error ? error : posix_spawn(pid, program, actions, attributes, arguments, environment);
}

/* By default each thread has a heap of its own, which shrinks after every large value, so that
 * the next one faults the same memory in again. */
void stack__threads_share_heap(void)
{
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}
