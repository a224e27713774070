/* The extensions that only programs use, and libstack leaves out. */
#include "util/os/listener.h"
#include "util/os/posix/extensions.h"
#include "util/os/thread.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/socket.h>
#include <unistd.h>

const rlim_t stack__posix_most_descriptors = RLIM_INFINITY;

int stack__socket_accept(int listener)
{
    return accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
}

int stack__posix_open_for_search(const char *folder)
{
    return open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

pid_t stack__posix_fork(void)
{
    return fork();
}

void stack__posix_close_from(int first)
{
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 34)
    closefrom(first);
#endif
#endif
    (void)first;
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
