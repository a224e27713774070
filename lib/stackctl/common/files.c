#include "stackctl/common/files.h"

#include "util/base/utf8.h"
#include "util/os/clock.h"
#include "util/os/environment.h"
#include "util/os/platform.h"
#include "util/os/wait.h"

#include <errno.h>
#include <string.h>

enum {
    CHUNK_SIZE = 64 * 1024,
    LOCK_RETRY_MS = 10
};

/* A file that is written under a hidden name until it is whole. */
typedef struct draft {
    const char *path, *hidden;
    int fd;
} draft;

bool stack__is_separator(char c)
{
    return c && strchr(stack__path_separators, c);
}

bool stack__is_folder(const char *path)
{
    stack__fs_info info;
    return stack__fs_describe(&info, path) == 0 && info.kind == STACK__FS_FOLDER;
}

const char *stack__parent_folder(stack__job *job, const char *path)
{
    size_t length = (size_t)(stack__path_base(path) - path);
    if (!length)
        return ".";
    /* "C:" is that drive's current folder, and its root needs the separator, as "/" does. */
    if (!stack__is_separator(path[length - 1]))
        return stack__job_format(job, "%.*s.", (int)length, path);
    bool is_root = length == 1 || (stack__platform.has_drives && path[length - 2] == ':');
    return stack__job_copy(job, path, is_root ? length : length - 1);
}

const char *stack__real_path(stack__job *job, const char *path)
{
    stack__buffer resolved = {0};
    return stack__job_check(job, stack__path_resolve(&resolved, path), "cannot read %s", path)
               ? stack__job_take(job, &resolved).data
               : NULL;
}

int stack__file_read_head(const char *path, char *bytes, size_t *length)
{
    int fd, problem = stack__fs_open(&fd, path);
    if (!problem)
        problem = stack__fs_read_at(fd, 0, bytes, length);
    stack__fs_close(fd);
    return problem;
}

bool stack__file_stream(stack__job *job, const char *path, stack__sink *sink, void *context)
{
    int fd, problem = stack__fs_open(&fd, path);
    if (problem == EINVAL)
        return STACK__FAIL(job, "%s is not a regular file", path);
    char chunk[CHUNK_SIZE];
    bool ok = true;
    size_t count = sizeof chunk;
    for (int64_t offset = 0; ok && !problem && count; offset += (int64_t)count) {
        count = sizeof chunk;
        problem = stack__fs_read_at(fd, offset, chunk, &count);
        ok = !count || sink(job, context, chunk, count);
    }
    stack__fs_close(fd);
    return ok && stack__job_check(job, problem, "cannot read %s", path);
}

static bool draft_open(stack__job *job, draft *file, const char *path, unsigned mode)
{
    file->path = path;
    file->hidden = stack__job_path(
        job, stack__parent_folder(job, path),
        stack__job_format(job, ".%s.%ld.tmp", stack__path_base(path), stack__process_id()));
    stack__fs_remove(file->hidden); /* A killed process with this id may have left one. */
    return stack__job_check(job, stack__fs_create(&file->fd, file->hidden, mode), "cannot write %s",
                            path);
}

static bool draft_append(stack__job *job, void *context, const void *bytes, size_t length)
{
    const draft *file = context;
    return stack__job_check(job, stack__fs_write(file->fd, bytes, length), "cannot write %s",
                            file->path);
}

static bool draft_close(stack__job *job, const draft *file, bool keep)
{
    if (keep && !job->skip_sync)
        keep = stack__job_check(job, stack__fs_sync(file->fd), "cannot write %s", file->path);
    stack__fs_close(file->fd);
    if (keep && stack__file_move(job, file->path, file->hidden))
        return true;
    stack__fs_remove(file->hidden);
    return false;
}

bool stack__file_write(stack__job *job, const char *path, stack__text text, unsigned mode)
{
    draft file;
    if (!draft_open(job, &file, path, mode))
        return false;
    return draft_close(job, &file, draft_append(job, &file, text.data, text.length));
}

bool stack__file_write_string(stack__job *job, const char *path, const char *text)
{
    return stack__file_write(job, path, stack__text_from(text), 0666);
}

bool stack__file_copy(stack__job *job, const char *to, const char *from, unsigned mode)
{
    draft file;
    if (!draft_open(job, &file, to, mode))
        return false;
    return draft_close(job, &file, stack__file_stream(job, from, draft_append, &file));
}

bool stack__file_move(stack__job *job, const char *to, const char *from)
{
    if (!stack__job_check(job, stack__fs_rename(to, from), "cannot write %s", to))
        return false;
    if (!job->skip_sync)
        stack__dir_sync(stack__parent_folder(job, to));
    return true;
}

int stack__file_lock(stack__job *job, const char *path, unsigned mode, unsigned seconds)
{
    int64_t deadline = stack__now_ms() + (int64_t)seconds * 1000;
    int fd, problem;
    while ((problem = stack__fs_try_lock(&fd, path, mode)) == EAGAIN && stack__now_ms() < deadline)
        stack__wait_readable(-1, LOCK_RETRY_MS);
    if (problem == EAGAIN)
        stack__job_fail(job, STACK__FAILED, "another process has held %s for %u s; try again later",
                        path, seconds);
    return stack__job_check(job, problem, "cannot lock %s", path) ? fd : -1;
}

bool stack__folder_make(stack__job *job, const char *path, unsigned mode)
{
    if (stack__is_folder(path))
        return true;
    const char *parent = stack__parent_folder(job, path);
    if (strlen(parent) < strlen(path) && !stack__folder_make(job, parent, mode))
        return false;
    return stack__job_check(job, stack__dir_make(path, mode), "cannot create %s", path);
}

const char *stack__folder_make_temporary(stack__job *job, const char *parent)
{
    char *path =
        stack__arena_format(&job->arena, "%s", stack__job_path(job, parent, ".stackctl-XXXXXX"));
    return path && !job->arena.failed &&
                   stack__job_check(job, stack__dir_make_temporary(path),
                                    "cannot create a folder in %s", parent)
               ? path
               : NULL;
}

bool stack__folder_list_fd(stack__job *job, stack__strings *names, int fd, const char *path)
{
    stack__buffer listing = {0};
    bool ok =
        stack__job_check(job, stack__dir_list(&listing, fd), "cannot read the folder %s", path);
    stack__text all = stack__job_take(job, &listing);
    *names = (stack__strings){0};
    for (size_t at = 0; ok && at < all.length; at += strlen(all.data + at) + 1)
        ok = stack__strings_add(job, names, all.data + at);
    stack__strings_sort(names);
    return ok && !job->arena.failed;
}

bool stack__folder_list(stack__job *job, stack__strings *names, const char *path)
{
    int fd;
    bool ok =
        stack__job_check(job, stack__dir_open(&fd, path), "cannot read the folder %s", path) &&
        stack__folder_list_fd(job, names, fd, path);
    stack__fs_close(fd);
    return ok;
}
