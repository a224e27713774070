/* Files and their descriptors. An `int` result is 0, an errno value or another number that
 * os/problem.h knows. Paths are UTF-8, and no child program inherits a descriptor. */
#ifndef STACK_UTIL_OS_FILE_H
#define STACK_UTIL_OS_FILE_H

#include "util/base/buffer.h"

#include <stdint.h>

enum {
    STACK__STDIN,
    STACK__STDOUT,
    STACK__STDERR
};

typedef enum stack__fs_kind {
    STACK__FS_OTHER,
    STACK__FS_REGULAR,
    STACK__FS_FOLDER,
    STACK__FS_PIPE
} stack__fs_kind;

typedef struct stack__fs_info {
    stack__fs_kind kind;
    int64_t size;
    unsigned mode;           /* For a new file that is to have the same permissions. */
    bool executable, shared; /* The second: other users have some access. */
    uint64_t device, number; /* Together they name the file. */
    int64_t changed_ns;      /* Since 1970. No program can set it back. */
} stack__fs_info;

/* These follow links, and leave `info` zeroed if they fail. `name` is a file in an open folder. */
int stack__fs_describe(stack__fs_info *info, const char *path);
int stack__fs_describe_in(stack__fs_info *info, int folder, const char *name);
int stack__fs_describe_fd(stack__fs_info *info, int fd);
/* True of a link that leads nowhere too. */
bool stack__fs_exists(const char *path);

typedef enum stack__fs_use {
    STACK__FS_TO_READ,
    STACK__FS_TO_RUN, /* Or, for a folder, to enter. */
} stack__fs_use;

int stack__fs_check_access(const char *path, stack__fs_use use);

/* Opens a regular file to read, and never waits for a pipe. Anything else gives EINVAL. */
int stack__fs_open(int *fd, const char *path);
/* Creates a file that must not exist yet, to write. `mode` is narrowed by the umask. On Windows
 * a mode that gives other users nothing makes it private, and any other leaves it to its folder. */
int stack__fs_create(int *fd, const char *path, unsigned mode);
/* Accepts -1. */
void stack__fs_close(int fd);

/* The first creates a missing file for its owner alone, and gives EINVAL for what is not a regular
 * file. The second takes other users' access away. */
int stack__fs_create_private(const char *path);
int stack__fs_make_private(const char *path);

/* Takes the lock of a file, which is created if need be; closing `fd` releases it. EAGAIN if
 * another process holds it. */
int stack__fs_try_lock(int *fd, const char *path, unsigned mode);

/* Reads at a position. `count` is the room, and then what was read: 0 at the end. */
int stack__fs_read_at(int fd, int64_t offset, void *bytes, size_t *count);
/* Append up to the end of the input, however long a pipe takes. EFBIG is the buffer's limit. */
int stack__fs_read_fd(stack__buffer *out, int fd);
int stack__fs_read(stack__buffer *out, const char *path);
/* The same for a pipe or a device, with ETIMEDOUT and ECANCELED. `cancel_fd` may be negative. */
int stack__fs_read_until(stack__buffer *out, const char *path, int64_t deadline_ms, int cancel_fd);
/* Waits until standard input, which is a pipe, has bytes or has ended. */
void stack__fs_await_input(void);
bool stack__fs_is_terminal(int fd);

/* Writes everything, waiting for room if it must. The second keeps threads' writes apart. */
int stack__fs_write(int fd, const void *bytes, size_t length);
int stack__fs_write_alone(int fd, const void *bytes, size_t length);
int stack__fs_sync(int fd);

/* Replaces `to` in one step. Windows cannot while it is open: that is waited for, up to 2 s. */
int stack__fs_rename(const char *to, const char *from);
/* Gives a file a second name. */
int stack__fs_link(const char *to, const char *from);
int stack__fs_remove(const char *path);

#endif
