#include "util/os/common/native.h"
#include "util/os/environment.h"
#include "util/os/posix/child/exec.h"
#include "util/os/posix/child/script.h"
#include "util/os/posix/extensions.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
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

/* execvp would search our PATH, and not the child's. */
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

    const stack__exec_plan plan = {request, program, environment, directory, streams};
    int error = stack__exec_start(pid, &plan);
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
