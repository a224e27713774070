/* Reading a file or a pipe to its end. */
#include "util/base/wipe.h"
#include "util/os/clock.h"
#include "util/os/common/native.h"
#include "util/os/file.h"

#include <errno.h>

enum {
    CHUNK_SIZE = 16 * 1024,
    TURN_MS = 20 /* How often an end that no wait reports is looked for. */
};

/* Reads into the buffer's own room while it has much, and so spares a large file a copy. */
static int read_once(stack__buffer *out, int fd, bool *ended)
{
    char chunk[CHUNK_SIZE];
    size_t room = out->capacity ? out->capacity - out->length - 1 : 0;
    bool in_place = room >= sizeof chunk;
    size_t count = in_place ? room : sizeof chunk;
    int problem = stack__native_read(fd, in_place ? out->data + out->length : chunk, &count);
    *ended = !problem && count == 0;
    if (in_place) {
        out->data[out->length += count] = '\0';
    } else if (count > 0) {
        stack__buffer_append(out, chunk, count);
        stack__wipe(chunk, count);
    }
    return problem;
}

static int outcome(const stack__buffer *out, int problem)
{
    return out->too_large ? EFBIG : out->failed ? ENOMEM : problem;
}

int stack__fs_read_fd(stack__buffer *out, int fd)
{
    stack__fs_info info;
    if (stack__fs_describe_fd(&info, fd) == 0 && info.kind == STACK__FS_REGULAR)
        stack__buffer_reserve(out, (size_t)info.size);
    int problem = 0;
    for (bool ended = false; !ended && !problem && !out->failed;)
        problem = read_once(out, fd, &ended);
    return outcome(out, problem);
}

int stack__fs_read(stack__buffer *out, const char *path)
{
    int fd, problem = stack__native_open_input(&fd, path, true);
    if (!problem)
        problem = stack__fs_read_fd(out, fd);
    stack__fs_close(fd);
    return problem;
}

/* A read that no wait has called for. Until a writer has come, a named pipe reads as ended. */
static int look_for_end(stack__buffer *out, int fd, bool *ended, bool *had_writer)
{
    int problem = read_once(out, fd, ended);
    *had_writer |= !*ended;
    *ended &= *had_writer;
    return *had_writer ? problem : EAGAIN;
}

int stack__fs_read_until(stack__buffer *out, const char *path, int64_t deadline_ms, int cancel_fd)
{
    int fd, problem = stack__native_open_input(&fd, path, false);
    bool hides_end = !problem && stack__native_hides_end(fd), had_writer = false;
    for (bool ended = false; !ended && !problem && !out->failed;) {
        stack__wait_item watches[] = {{.fd = fd}, {.fd = cancel_fd}};
        int64_t turn_ms = hides_end ? stack__clock_now_ms() + TURN_MS : deadline_ms;
        stack__native_wait_for_pipes(watches, STACK__COUNT(watches),
                                     turn_ms < deadline_ms ? turn_ms : deadline_ms);
        had_writer |= watches[0].ready;
        problem = watches[1].ready   ? ECANCELED
                  : watches[0].ready ? read_once(out, fd, &ended)
                  : hides_end        ? look_for_end(out, fd, &ended, &had_writer)
                                     : EAGAIN;
        if (problem == EAGAIN)
            problem = stack__clock_now_ms() >= deadline_ms ? ETIMEDOUT : 0;
    }
    stack__fs_close(fd);
    return outcome(out, problem);
}

void stack__fs_await_input(void)
{
    stack__wait_item watches[] = {{.fd = STACK__STDIN}, {.fd = -1}};
    while (!watches[0].ready)
        stack__native_wait_for_pipes(watches, STACK__COUNT(watches), STACK__FOREVER);
}
