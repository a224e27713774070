#include "util/os/file.h"

#include "util/os/common/native.h"
#include "util/os/posix/extensions.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

const size_t stack__native_pipe_capacity = PIPE_BUF;

static int outcome(int result)
{
    return result < 0 ? errno : 0;
}

static int describe(stack__fs_info *info, int result, const struct stat *status)
{
    *info = (stack__fs_info){0};
    if (result != 0)
        return errno;
    *info = (stack__fs_info){
        .kind = S_ISREG(status->st_mode)    ? STACK__FS_REGULAR
                : S_ISDIR(status->st_mode)  ? STACK__FS_FOLDER
                : S_ISFIFO(status->st_mode) ? STACK__FS_PIPE
                                            : STACK__FS_OTHER,
        .size = status->st_size,
        .mode = status->st_mode & 0777,
        .executable = (status->st_mode & S_IXUSR) != 0,
        .shared = (status->st_mode & (S_IRWXG | S_IRWXO)) != 0,
        .device = (uint64_t)status->st_dev,
        .number = status->st_ino,
        .changed_ns = (int64_t)status->st_ctim.tv_sec * 1000000000 + status->st_ctim.tv_nsec,
    };
    return 0;
}

int stack__fs_describe(stack__fs_info *info, const char *path)
{
    return stack__fs_describe_in(info, AT_FDCWD, path);
}

int stack__fs_describe_in(stack__fs_info *info, int folder, const char *name)
{
    struct stat status;
    return describe(info, fstatat(folder, name, &status, 0), &status);
}

int stack__fs_describe_fd(stack__fs_info *info, int fd)
{
    struct stat status;
    return describe(info, fstat(fd, &status), &status);
}

bool stack__fs_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

int stack__fs_check_access(const char *path, stack__fs_use use)
{
    return outcome(access(path, use == STACK__FS_TO_READ ? R_OK : X_OK));
}

static int open_regular(int *fd, const char *path, int flags, unsigned mode)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    if ((*fd = open(path, flags | O_CLOEXEC | O_NONBLOCK, (mode_t)mode)) < 0)
        return errno;
    struct stat status;
    if (fstat(*fd, &status) == 0 && S_ISREG(status.st_mode))
        return 0;
    close(*fd);
    *fd = -1;
    return EINVAL;
}

int stack__fs_open(int *fd, const char *path)
{
    return open_regular(fd, path, O_RDONLY, 0);
}

int stack__fs_create(int *fd, const char *path, unsigned mode)
{
    return open_regular(fd, path, O_WRONLY | O_CREAT | O_EXCL, mode);
}

void stack__fs_close(int fd)
{
    if (fd >= 0)
        close(fd);
}

int stack__fs_create_private(const char *path)
{
    int fd, problem = open_regular(&fd, path, O_RDWR | O_CREAT, 0600);
    stack__fs_close(fd);
    return problem;
}

int stack__fs_make_private(const char *path)
{
    return outcome(chmod(path, 0600));
}

int stack__fs_try_lock(int *fd, const char *path, unsigned mode)
{
    int problem = open_regular(fd, path, O_RDWR | O_CREAT | O_NOFOLLOW, mode);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (problem || fcntl(*fd, F_SETLK, &whole) == 0)
        return problem;
    problem = errno == EACCES ? EAGAIN : errno;
    close(*fd);
    *fd = -1;
    return problem;
}

int stack__fs_read_at(int fd, int64_t offset, void *bytes, size_t *count)
{
    ssize_t result;
    do
        result = pread(fd, bytes, *count, (off_t)offset);
    while (result < 0 && errno == EINTR);
    *count = result < 0 ? 0 : (size_t)result;
    return result < 0 ? errno : 0;
}

int stack__native_open_input(int *fd, const char *path, bool patient)
{
    return outcome(*fd = open(path, O_RDONLY | O_CLOEXEC | (patient ? 0 : O_NONBLOCK)));
}

int stack__native_read(int fd, void *bytes, size_t *count)
{
    ssize_t result;
    do
        result = read(fd, bytes, *count);
    while (result < 0 && errno == EINTR);
    *count = result < 0 ? 0 : (size_t)result;
    return result < 0 ? errno : 0;
}

int stack__native_pipe(int *reader, int *writer)
{
    int ends[2] = {-1, -1}, problem = stack__posix_pipe(ends) ? 0 : errno;
    *reader = ends[0];
    *writer = ends[1];
    return problem;
}

bool stack__fs_is_terminal(int fd)
{
    return isatty(fd);
}

int stack__fs_write(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = write(fd, (const char *)bytes + done, length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

/* A pipe keeps only short writes whole. */
int stack__fs_write_alone(int fd, const void *bytes, size_t length)
{
    static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&writing);
    int problem = stack__fs_write(fd, bytes, length);
    pthread_mutex_unlock(&writing);
    return problem;
}

int stack__fs_sync(int fd)
{
    return outcome(fsync(fd));
}

int stack__fs_rename(const char *to, const char *from)
{
    return outcome(rename(from, to));
}

int stack__fs_link(const char *to, const char *from)
{
    return outcome(link(from, to));
}

int stack__fs_remove(const char *path)
{
    return outcome(unlink(path));
}
