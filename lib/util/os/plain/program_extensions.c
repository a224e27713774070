/* The extensions that only programs use, and libstack leaves out. */
#include "util/os/listener.h"
#include "util/os/plain/spawn_lock.h"
#include "util/os/posix/extensions.h"
#include "util/os/thread.h"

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
    stack__spawn_lock();
    for (int fd = STDERR_FILENO + 1; fd < MAX_INHERITED_FD; fd++)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    error = posix_spawn(pid, is_relative ? absolute : program, actions, attributes, arguments,
                        environment);
    stack__spawn_unlock();
    return error;
}

void stack__threads_share_heap(void)
{
}
