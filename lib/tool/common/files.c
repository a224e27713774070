#include "tool/common/files.h"

#include "base/clock.h"
#include "base/utf8.h"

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
    CHUNK_SIZE = 64 * 1024,
    LOCK_RETRY_MS = 10,
    OPEN_FOLDERS = 16
};

/* A file that is written under a hidden name until it is whole. */
typedef struct draft {
    const char *path, *hidden;
    int fd;
} draft;

bool stack__file_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool stack__is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *stack__base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *stack__parent_folder(stack__job *job, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : stack__job_copy(job, path, (size_t)(slash - path));
}

const char *stack__real_path(stack__job *job, const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return stack__job_copy(job, resolved, strlen(resolved));
    stack__job_set_errno(job, "cannot read %s", path);
    return NULL;
}

const char *stack__home_path(stack__job *job, const char *name)
{
    const char *home = getenv("HOME");
    if (home && *home)
        return stack__job_path(job, home, name);
    stack__job_set_error(job, "HOME is not set, so ~/%s cannot be found", name);
    return NULL;
}

bool stack__file_read(stack__job *job, stack__text *text, const char *path, size_t limit)
{
    stack__buffer buffer = {.limit = limit};
    int problem = stack__buffer_read_file(&buffer, path);
    if (!problem) {
        *text = stack__job_take(job, &buffer);
        return !job->arena.failed;
    }
    stack__buffer_free(&buffer);
    if (problem == EFBIG)
        return STACK__FAIL(job, "%s is larger than the limit of %zu bytes", path, limit);
    return STACK__FAIL(job, "cannot read %s: %s", path, strerror(problem));
}

static bool is_utf16(stack__text text)
{
    return stack__has_prefix(text.data, "\xFF\xFE") || stack__has_prefix(text.data, "\xFE\xFF");
}

const char *stack__file_read_text(stack__job *job, const char *path)
{
    stack__text text;
    if (!stack__file_read(job, &text, path, STACK__SMALL_FILE_LIMIT))
        return NULL;
    if (strlen(text.data) != text.length || !stack__utf8_valid(text.data, text.length)) {
        stack__job_set_error(job, "%s is not UTF-8 text; save it as UTF-8", path);
        return NULL;
    }
    stack__buffer plain = {0};
    const char *at = text.data + (stack__has_prefix(text.data, "\xEF\xBB\xBF") ? 3 : 0);
    for (; *at; at++) {
        if (*at != '\r')
            stack__buffer_byte(&plain, *at);
        else if (at[1] != '\n')
            stack__buffer_byte(&plain, '\n');
    }
    text = stack__job_take(job, &plain);
    return job->arena.failed ? NULL : text.data;
}

bool stack__parse_json_object(stack__job *job, stack__json *root, stack__text text,
                              const char *origin)
{
    stack__json_error error;
    if (is_utf16(text))
        return STACK__FAIL(job, "%s is in UTF-16; save it as UTF-8", origin);
    if (!stack__json_parse(root, text.data, text.length, &error))
        return STACK__FAIL(job, "%s is not valid JSON: %s at line %zu, column %zu", origin,
                           error.reason, error.line, error.column);
    if (root->kind != STACK__JSON_OBJECT)
        return STACK__FAIL(job, "%s is %s, and must be a JSON object", origin,
                           stack__json_kind_name(root->kind));
    return true;
}

bool stack__file_stream(stack__job *job, const char *path, stack__sink *sink, void *context)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return STACK__FAIL_ERRNO(job, "cannot read %s", path);
    struct stat status;
    bool ok = (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) ||
              STACK__FAIL(job, "%s is not a regular file", path);
    char chunk[CHUNK_SIZE];
    while (ok) {
        ssize_t count = read(fd, chunk, sizeof chunk);
        if (count == 0)
            break;
        if (count > 0)
            ok = sink(job, context, chunk, (size_t)count);
        else if (errno != EINTR)
            ok = STACK__FAIL_ERRNO(job, "cannot read %s", path);
    }
    close(fd);
    return ok;
}

static bool draft_open(stack__job *job, draft *file, const char *path, mode_t mode)
{
    file->path = path;
    file->hidden = stack__job_format(job, "%s/.%s.%ld.tmp", stack__parent_folder(job, path),
                                     stack__base_name(path), (long)getpid());
    unlink(file->hidden); /* A killed process with this id may have left one. */
    file->fd = open(file->hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return file->fd >= 0 || STACK__FAIL_ERRNO(job, "cannot write %s", path);
}

static bool draft_append(stack__job *job, void *context, const void *bytes, size_t length)
{
    const draft *file = context;
    for (size_t done = 0; done < length;) {
        ssize_t count = write(file->fd, (const char *)bytes + done, length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return STACK__FAIL_ERRNO(job, "cannot write %s", file->path);
    }
    return true;
}

static bool draft_close(stack__job *job, const draft *file, bool keep)
{
    if (keep && !job->skip_sync && fsync(file->fd) != 0)
        keep = STACK__FAIL_ERRNO(job, "cannot write %s", file->path);
    close(file->fd);
    if (keep && stack__file_move(job, file->path, file->hidden))
        return true;
    unlink(file->hidden);
    return false;
}

bool stack__file_write(stack__job *job, const char *path, stack__text text, mode_t mode)
{
    draft file;
    return draft_open(job, &file, path, mode) &&
           draft_close(job, &file, draft_append(job, &file, text.data, text.length));
}

bool stack__file_write_string(stack__job *job, const char *path, const char *text)
{
    return stack__file_write(job, path, (stack__text){text, strlen(text)}, 0666);
}

bool stack__file_copy(stack__job *job, const char *to, const char *from, mode_t mode)
{
    draft file;
    return draft_open(job, &file, to, mode) &&
           draft_close(job, &file, stack__file_stream(job, from, draft_append, &file));
}

bool stack__file_move(stack__job *job, const char *to, const char *from)
{
    if (rename(from, to) != 0)
        return STACK__FAIL_ERRNO(job, "cannot write %s", to);
    if (job->skip_sync)
        return true;
    /* Some file systems cannot sync a folder, and the rename stands either way. */
    int folder = open(stack__parent_folder(job, to), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

int stack__file_lock(stack__job *job, const char *path, mode_t mode, unsigned seconds)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, mode);
    if (fd < 0) {
        stack__job_set_errno(job, "cannot open %s", path);
        return -1;
    }
    int64_t deadline = stack__now_ms() + (int64_t)seconds * 1000;
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    while (fcntl(fd, F_SETLK, &whole) != 0) {
        if (errno != EACCES && errno != EAGAIN) {
            stack__job_set_errno(job, "cannot lock %s", path);
        } else if (stack__now_ms() >= deadline) {
            stack__job_set_error(job, "another process has held %s for %u s; try again later", path,
                                 seconds);
        } else {
            stack__wait_readable(-1, LOCK_RETRY_MS);
            continue;
        }
        close(fd);
        return -1;
    }
    return fd;
}

bool stack__folder_make(stack__job *job, const char *path, mode_t mode)
{
    for (size_t end = 0;;) {
        end += strspn(path + end, "/");
        end += strcspn(path + end, "/");
        const char *prefix = stack__job_copy(job, path, end);
        if (mkdir(prefix, mode) != 0) {
            int problem = errno == EEXIST ? ENOTDIR : errno;
            if (!stack__is_folder(prefix))
                return STACK__FAIL(job, "cannot create %s: %s", prefix, strerror(problem));
        }
        if (!path[end])
            return true;
    }
}

const char *stack__folder_make_temporary(stack__job *job, const char *parent)
{
    char *path = stack__arena_format(&job->arena, "%s/.stackctl-XXXXXX", parent);
    if (path && !job->arena.failed && mkdtemp(path))
        return path;
    stack__job_set_errno(job, "cannot create a folder in %s", parent);
    return NULL;
}

bool stack__folder_list_fd(stack__job *job, stack__strings *names, int fd, const char *path)
{
    *names = (stack__strings){0};
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder) {
        stack__job_set_errno(job, "cannot read the folder %s", path);
        if (fd >= 0)
            close(fd);
        return false;
    }
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) {
            ok = !errno || STACK__FAIL_ERRNO(job, "cannot read the folder %s", path);
            break;
        }
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            ok = stack__strings_add(job, names, stack__job_copy(job, name, strlen(name)));
    }
    closedir(folder);
    stack__strings_sort(names);
    return ok;
}

bool stack__folder_list(stack__job *job, stack__strings *names, const char *path)
{
    return stack__folder_list_fd(job, names, open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void stack__folder_remove(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
