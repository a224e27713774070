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

bool is_path_separator(char c)
{
    return c && strchr(stack__path_separators, c);
}

bool folder_exists(const char *path)
{
    stack__fs_info info;
    return stack__fs_describe(&info, path) == 0 && info.kind == STACK__FS_FOLDER;
}

const char *parent_folder(job_context *job, const char *path)
{
    size_t length = (size_t)(stack__path_base(path) - path);
    if (!length)
        return ".";
    /* "C:" is that drive's current folder, and its root needs the separator, as "/" does. */
    if (!is_path_separator(path[length - 1]))
        return job_format(job, "%.*s.", (int)length, path);
    bool is_root = length == 1 || (stack__platform.has_drives && path[length - 2] == ':');
    return job_copy(job, path, is_root ? length : length - 1);
}

const char *real_path(job_context *job, const char *path)
{
    stack__buffer resolved = {0};
    return job_check(job, stack__path_resolve(&resolved, path), "cannot read %s", path)
               ? job_take(job, &resolved).data
               : NULL;
}

int file_read_head(const char *path, char *bytes, size_t *length)
{
    int fd, problem = stack__fs_open(&fd, path);
    if (!problem)
        problem = stack__fs_read_at(fd, 0, bytes, length);
    stack__fs_close(fd);
    return problem;
}

bool file_stream(job_context *job, const char *path, byte_sink *sink, void *context)
{
    int fd, problem = stack__fs_open(&fd, path);
    if (problem == EINVAL)
        return JOB_FAIL(job, "%s is not a regular file", path);
    char chunk[CHUNK_SIZE];
    bool ok = true;
    size_t count = sizeof chunk;
    for (int64_t offset = 0; ok && !problem && count; offset += (int64_t)count) {
        count = sizeof chunk;
        problem = stack__fs_read_at(fd, offset, chunk, &count);
        ok = !count || sink(job, context, chunk, count);
    }
    stack__fs_close(fd);
    return ok && job_check(job, problem, "cannot read %s", path);
}

static bool draft_open(job_context *job, draft *file, const char *path, unsigned mode)
{
    file->path = path;
    file->hidden =
        job_path(job, parent_folder(job, path),
                 job_format(job, ".%s.%ld.tmp", stack__path_base(path), stack__process_id()));
    stack__fs_remove(file->hidden); /* A killed process with this id may have left one. */
    return job_check(job, stack__fs_create(&file->fd, file->hidden, mode), "cannot write %s", path);
}

static bool draft_append(job_context *job, void *context, const void *bytes, size_t length)
{
    const draft *file = context;
    return job_check(job, stack__fs_write(file->fd, bytes, length), "cannot write %s", file->path);
}

static bool draft_close(job_context *job, const draft *file, bool keep)
{
    if (keep && !job->skip_sync)
        keep = job_check(job, stack__fs_sync(file->fd), "cannot write %s", file->path);
    stack__fs_close(file->fd);
    if (keep && file_move(job, file->path, file->hidden))
        return true;
    stack__fs_remove(file->hidden);
    return false;
}

bool file_write(job_context *job, const char *path, stack__text text, unsigned mode)
{
    draft file;
    if (!draft_open(job, &file, path, mode))
        return false;
    return draft_close(job, &file, draft_append(job, &file, text.data, text.length));
}

bool file_write_string(job_context *job, const char *path, const char *text)
{
    return file_write(job, path, stack__text_from(text), 0666);
}

bool file_copy(job_context *job, const char *to, const char *from, unsigned mode)
{
    draft file;
    if (!draft_open(job, &file, to, mode))
        return false;
    return draft_close(job, &file, file_stream(job, from, draft_append, &file));
}

bool file_move(job_context *job, const char *to, const char *from)
{
    if (!job_check(job, stack__fs_rename(to, from), "cannot write %s", to))
        return false;
    if (!job->skip_sync)
        stack__dir_sync(parent_folder(job, to));
    return true;
}

int file_lock(job_context *job, const char *path, unsigned mode, unsigned seconds)
{
    int64_t deadline = stack__clock_now_ms() + (int64_t)seconds * 1000;
    int fd, problem;
    while ((problem = stack__fs_try_lock(&fd, path, mode)) == EAGAIN &&
           stack__clock_now_ms() < deadline)
        stack__wait_readable(-1, LOCK_RETRY_MS);
    if (problem == EAGAIN)
        job_fail(job, JOB_FAILED, "another process has held %s for %u s; try again later", path,
                 seconds);
    return job_check(job, problem, "cannot lock %s", path) ? fd : -1;
}

bool folder_make(job_context *job, const char *path, unsigned mode)
{
    if (folder_exists(path))
        return true;
    const char *parent = parent_folder(job, path);
    if (strlen(parent) < strlen(path) && !folder_make(job, parent, mode))
        return false;
    return job_check(job, stack__dir_make(path, mode), "cannot create %s", path);
}

const char *folder_make_temporary(job_context *job, const char *parent)
{
    char *path = stack__arena_format(&job->arena, "%s", job_path(job, parent, ".stackctl-XXXXXX"));
    return path && !job->arena.failed &&
                   job_check(job, stack__dir_make_temporary(path), "cannot create a folder in %s",
                             parent)
               ? path
               : NULL;
}

bool folder_list_fd(job_context *job, string_list *names, int fd, const char *path)
{
    stack__buffer listing = {0};
    bool ok = job_check(job, stack__dir_list(&listing, fd), "cannot read the folder %s", path);
    stack__text all = job_take(job, &listing);
    *names = (string_list){0};
    for (size_t at = 0; ok && at < all.length; at += strlen(all.data + at) + 1)
        ok = strings_add(job, names, all.data + at);
    strings_sort(names);
    return ok && !job->arena.failed;
}

bool folder_list(job_context *job, string_list *names, const char *path)
{
    int fd;
    bool ok = job_check(job, stack__dir_open(&fd, path), "cannot read the folder %s", path) &&
              folder_list_fd(job, names, fd, path);
    stack__fs_close(fd);
    return ok;
}
