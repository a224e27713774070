#include "util/os/folder.h"

#include "util/os/environment.h"
#include "util/os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 16
};

const char stack__path_separators[] = "/";

bool stack__path_is_absolute(const char *path)
{
    return path[0] == '/';
}

const char *stack__path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int stack__path_resolve(stack__buffer *out, const char *path)
{
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return errno;
    return stack__buffer_string(out, resolved) ? 0 : ENOMEM;
}

/* Drops empty, "." and ".." components from an absolute path, without following links. */
static void tidy_path(char *path)
{
    char *out = path;
    for (const char *in = path; *in;) {
        in += strspn(in, "/");
        size_t length = strcspn(in, "/");
        if (length == 2 && in[0] == '.' && in[1] == '.') {
            while (out > path && *--out != '/')
                continue;
        } else if (length > 1 || (length == 1 && in[0] != '.')) {
            *out++ = '/';
            memmove(out, in, length);
            out += length;
        }
        in += length;
    }
    if (out == path)
        *out++ = '/';
    *out = '\0';
}

static bool same_file(const char *a, const char *b)
{
    stack__fs_info first, second;
    return stack__fs_describe(&first, a) == 0 && stack__fs_describe(&second, b) == 0 &&
           first.device == second.device && first.number == second.number;
}

int stack__path_as_typed(stack__buffer *out, const char *path)
{
    char current[PATH_MAX], joined[PATH_MAX];
    const char *base = path[0] == '/' ? "" : stack__env_get("PWD");
    if (path[0] != '/' && !(base && base[0] == '/' && same_file(base, ".")))
        base = getcwd(current, sizeof current);
    if (base && snprintf(joined, sizeof joined, "%s/%s", base, path) < (int)sizeof joined) {
        tidy_path(joined);
        if (same_file(joined, path))
            return stack__buffer_string(out, joined) ? 0 : ENOMEM;
    }
    return stack__path_resolve(out, path);
}

int stack__dir_make(const char *path, unsigned mode)
{
    if (mkdir(path, (mode_t)mode) == 0)
        return 0;
    int problem = errno == EEXIST ? ENOTDIR : errno;
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? 0 : problem;
}

int stack__dir_make_temporary(char *path)
{
    return mkdtemp(path) ? 0 : errno;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void stack__dir_remove(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void stack__dir_sync(const char *path)
{
    int fd;
    if (stack__dir_open(&fd, path) == 0)
        fsync(fd);
    stack__fs_close(fd);
}

int stack__dir_open(int *fd, const char *path)
{
    *fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return *fd < 0 ? errno : 0;
}

int stack__dir_list(stack__buffer *names, int fd)
{
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0), problem;
    DIR *folder = copy < 0 ? NULL : fdopendir(copy);
    if (!folder) {
        problem = errno;
        stack__fs_close(copy);
        return problem;
    }
    for (const struct dirent *entry; errno = 0, entry = readdir(folder);)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            stack__buffer_append(names, entry->d_name, strlen(entry->d_name) + 1);
    problem = names->failed ? ENOMEM : errno;
    closedir(folder);
    return problem;
}

int stack__dir_open_child(int *fd, int parent, const char *name, bool folder)
{
    *fd = openat(parent, name,
                 O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | (folder ? O_DIRECTORY : 0));
    /* For a link, FreeBSD says EMLINK. */
    if (*fd < 0)
        return errno == ENOTDIR || errno == ELOOP || errno == EMLINK || errno == ENAMETOOLONG
                   ? ENOENT
                   : errno;
    struct stat status;
    if (folder ||
        (fstat(*fd, &status) == 0 && S_ISREG(status.st_mode) && fcntl(*fd, F_SETFL, 0) == 0))
        return 0;
    close(*fd);
    *fd = -1;
    return ENOENT;
}
