/* The extensions that only programs use, and libstack leaves out. */
#include "util/os/listener.h"
#include "util/os/plain/spawn_lock.h"
#include "util/os/posix/extensions.h"
#include "util/os/thread.h"

#include <fcntl.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    /* Descriptors that this process has inherited are looked for up to here. */
    MAX_INHERITED_FD = 1024
};

/* On macOS libcurl waits with select, which takes no higher descriptor. This is also well below
 * OPEN_MAX, past which macOS refuses a limit. */
const rlim_t stack__posix_most_descriptors = FD_SETSIZE;

int stack__socket_accept(int listener)
{
    stack__spawn_lock();
    int fd = accept(listener, NULL, NULL);
    stack__spawn_mark_and_unlock(fd >= 0, &fd, 1, O_NONBLOCK);
    return fd;
}

int stack__posix_open_for_search(const char *folder)
{
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

pid_t stack__posix_fork(void)
{
    stack__spawn_lock();
    pid_t pid = fork();
    if (pid != 0)
        stack__spawn_unlock();
    return pid;
}

void stack__posix_close_from(int first)
{
    for (int fd = first; fd < MAX_INHERITED_FD; fd++)
        close(fd);
}

void stack__threads_share_heap(void)
{
}
