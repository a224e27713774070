#include "util/os/common/native.h"
#include "util/os/environment.h"
#include "util/os/posix/child/script.h"
#include "util/os/posix/extensions.h"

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

/* posix_spawnp would search our PATH, and not the child's. */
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

static int arrange_descriptors(posix_spawn_file_actions_t *actions, int directory,
                               const int streams[3], const stack__child_request *request)
{
    int error =
        directory == AT_FDCWD ? 0 : posix_spawn_file_actions_addfchdir_np(actions, directory);
    /* Stdin last: in a process that has none, one of the pipes may have its number. */
    for (int fd = STDERR_FILENO; fd >= STDIN_FILENO && !error; fd--) {
        if (streams[fd] >= 0)
            error = posix_spawn_file_actions_adddup2(actions, streams[fd], fd);
        else if (!request->in_our_place && (fd != STDIN_FILENO || !request->attended))
            error = posix_spawn_file_actions_addopen(actions, fd, "/dev/null",
                                                     fd == STDIN_FILENO ? O_RDONLY : O_WRONLY, 0);
    }
    return error;
}

static int arrange_signals(posix_spawnattr_t *attributes, bool attended)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    int error = posix_spawnattr_setsigmask(attributes, &none);
    if (!error)
        error = posix_spawnattr_setsigdefault(attributes, &all);
    /* One that shares our terminal goes on ignoring what we ignore, as under nohup. */
    short flags =
        POSIX_SPAWN_SETSIGMASK | (attended ? 0 : POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    if (!error)
        error = posix_spawnattr_setflags(attributes, flags);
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

static int spawn_in(pid_t *pid, stack__child_result *result, const stack__child_request *request,
                    int directory, const int streams[3])
{
    const char *const *environment = request->environment ? request->environment : stack__env_all();
    char found[PATH_MAX];
    const char *program = request->arguments[0];
    if (!strchr(program, '/')) {
        if (!find_program(found, directory, program, search_path(environment)))
            return ENOENT;
        program = found;
    }
    bool is_there = is_program(directory, program);
    if (is_there && stack__script_has_bad_line_end(result, directory, program))
        return ENOENT;

    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawnattr_init(&attributes);
    if (!error) {
        error = arrange_descriptors(&actions, directory, streams, request);
        if (!error)
            error = arrange_signals(&attributes, request->attended);
        /* A descriptor that we inherited may be named in an argument, as /dev/fd/63 is. */
        if (!error && request->in_our_place)
            error = posix_spawn(pid, program, &actions, &attributes, as_vector(request->arguments),
                                as_vector(environment));
        else if (!error)
            error = stack__posix_spawn(pid, request->directory, program, &actions, &attributes,
                                       as_vector(request->arguments), as_vector(environment));
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    if (is_there)
        stack__script_explain(result, error, directory, program);
    return error;
}

bool stack__native_spawn(stack__native_process *child, stack__child_result *result,
                         const stack__child_request *request, const int streams[3])
{
    pid_t pid = 0;
    int directory =
        request->directory ? stack__posix_open_for_search(request->directory) : AT_FDCWD;
    result->code = directory == -1 ? errno : spawn_in(&pid, result, request, directory, streams);
    if (directory >= 0)
        close(directory);
    *child = (stack__native_process){.process = pid, .group = request->attended ? 0 : pid};
    return result->code == 0;
}
