#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *search_path(const char *const *environment)
{
    for (; *environment; environment++)
        if (strncmp(*environment, "PATH=", 5) == 0)
            return *environment + 5;
    return "/usr/bin:/bin";
}

static bool is_program(int directory, const char *path)
{
    struct stat status;
    return fstatat(directory, path, &status, 0) == 0 && S_ISREG(status.st_mode) &&
           faccessat(directory, path, X_OK, 0) == 0;
}

/* posix_spawnp would search the provider's PATH, and not the child's. */
static bool find_program(char found[PATH_MAX], int directory, const char *name, const char *path)
{
    for (;; path++) {
        int length = (int)strcspn(path, ":");
        int size = snprintf(found, PATH_MAX, "%.*s%s%s", length, path, length ? "/" : "", name);
        if (size > 0 && size < PATH_MAX && is_program(directory, found))
            return true;
        path += length;
        if (!*path)
            return false;
    }
}

static int arrange_descriptors(posix_spawn_file_actions_t *actions, int directory, int out_fd,
                               int err_fd)
{
    int error = posix_spawn_file_actions_addfchdir_np(actions, directory);
    if (!error)
        error = out_fd >= 0 ? posix_spawn_file_actions_adddup2(actions, out_fd, STDOUT_FILENO)
                            : posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, "/dev/null",
                                                               O_WRONLY, 0);
    if (!error)
        error = posix_spawn_file_actions_adddup2(actions, err_fd, STDERR_FILENO);
    if (!error)
        error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 34)
    /* Ours are close-on-exec, but the provider may itself have inherited some. */
    if (!error)
        error = posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
#endif
#endif
    return error;
}

static int arrange_signals(posix_spawnattr_t *attributes)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    int error = posix_spawnattr_setsigmask(attributes, &none);
    if (!error)
        error = posix_spawnattr_setsigdefault(attributes, &all);
    if (!error)
        error = posix_spawnattr_setflags(
            attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    return error;
}

/* posix_spawn changes no string, but its signature is older than const. */
static char *const *as_vector(const char *const *strings)
{
    union {
        const char *const *constant;
        char *const *legacy;
    } vector = {strings};
    return vector.legacy;
}

static int launch_in(pid_t *pid, const struct process_request *request, int directory, int out_fd,
                     int err_fd)
{
    char found[PATH_MAX];
    const char *program = request->arguments[0];
    if (!strchr(program, '/')) {
        if (!find_program(found, directory, program, search_path(request->environment)))
            return ENOENT;
        program = found;
    }

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawnattr_init(&attributes);
    if (!error) {
        error = arrange_descriptors(&actions, directory, out_fd, err_fd);
        if (!error)
            error = arrange_signals(&attributes);
        if (!error)
            error = posix_spawn(pid, program, &actions, &attributes, as_vector(request->arguments),
                                as_vector(request->environment));
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int launch(pid_t *pid, const struct process_request *request, int out_fd, int err_fd)
{
    int directory = open(request->directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return errno;
    int error = launch_in(pid, request, directory, out_fd, err_fd);
    close(directory);
    return error;
}
