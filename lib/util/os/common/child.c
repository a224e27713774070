#include "util/os/child.h"

#include "util/base/wipe.h"
#include "util/os/clock.h"
#include "util/os/common/native.h"
#include "util/os/file.h"

#include <errno.h>
#include <string.h>

/* An exit cannot be polled for portably, so it is looked for after each wait. Waits are short
 * after any activity, such as the pipes closing, and grow to this. */
enum {
    LONGEST_WAIT_MS = 64,
    CHUNK_SIZE = 64 * 1024
};

struct child {
    const stack__child_request *request;
    stack__child_result *result;
    stack__native_process spawned;
    int out_fd, err_fd; /* -1 once closed. */
    int wait_ms;
};

static void close_pipe(int *fd)
{
    stack__fs_close(*fd);
    *fd = -1;
}

static void read_pipe(int *fd, stack__buffer *output)
{
    char chunk[CHUNK_SIZE];
    size_t count = sizeof chunk;
    stack__native_read(*fd, chunk, &count);
    if (count == 0 || !stack__buffer_append(output, chunk, count))
        close_pipe(fd);
    stack__wipe(chunk, count);
}

static bool flooded(const struct child *child)
{
    return child->result->out.failed;
}

/* Waits briefly and takes in any output. Returns whether `cancel_fd` is readable. */
static bool pump(struct child *child, int cancel_fd)
{
    stack__wait_item watches[] = {{.fd = child->out_fd}, {.fd = child->err_fd}, {.fd = cancel_fd}};
    stack__native_wait_for_pipes(watches, STACK__COUNT(watches),
                                 stack__clock_now_ms() + child->wait_ms);
    if (watches[0].ready || watches[1].ready)
        child->wait_ms = 1;
    else if (child->wait_ms < LONGEST_WAIT_MS)
        child->wait_ms *= 2;

    stack__buffer *err = &child->result->err;
    if (watches[0].ready)
        read_pipe(&child->out_fd, &child->result->out);
    if (watches[1].ready)
        read_pipe(&child->err_fd, err);
    if (err->length > 2 * child->request->stderr_kept)
        stack__buffer_drop_front(err, err->length - child->request->stderr_kept);
    return watches[2].ready;
}

static bool reap(struct child *child, bool wait)
{
    stack__native_process *spawned = &child->spawned;
    return spawned->reaped = spawned->reaped || stack__native_reap(spawned, child->result, wait);
}

static void stop(struct child *child, stack__child_end reason)
{
    stack__native_ask_to_stop(&child->spawned);
    int64_t deadline = stack__clock_now_ms() + STACK__CHILD_GRACE_MS;
    bool gone = false;
    while (!gone && stack__clock_now_ms() < deadline) {
        pump(child, -1);
        gone = reap(child, false) && !stack__native_is_running(&child->spawned);
    }
    if (!gone)
        stack__native_kill(&child->spawned);
    reap(child, true);
    pump(child, -1);
    child->result->end = reason;
}

static void linger(struct child *child)
{
    int64_t deadline = stack__clock_now_ms() + STACK__CHILD_LINGER_MS;
    while ((child->out_fd >= 0 || child->err_fd >= 0) && stack__clock_now_ms() < deadline)
        pump(child, -1);
    if (flooded(child))
        child->result->end = STACK__CHILD_FLOODED;
}

static void supervise(struct child *child)
{
    int64_t deadline = stack__clock_now_ms() + child->request->timeout_ms;
    while (!child->spawned.reaped) {
        bool cancelled = pump(child, child->request->cancel_fd);
        if (flooded(child))
            stop(child, STACK__CHILD_FLOODED);
        else if (reap(child, false))
            linger(child);
        else if (cancelled)
            stop(child, STACK__CHILD_CANCELLED);
        else if (stack__clock_now_ms() >= deadline)
            stop(child, STACK__CHILD_TIMED_OUT);
    }
}

static int fill_pipe(int *reader, const char *text)
{
    int writer = -1, problem = strlen(text) > stack__native_pipe_capacity
                                   ? E2BIG
                                   : stack__native_pipe(reader, &writer);
    if (!problem)
        problem = stack__fs_write(writer, text, strlen(text));
    close_pipe(&writer);
    return problem;
}

static bool start(struct child *child)
{
    const stack__child_request *request = child->request;
    int streams[] = {-1, -1, -1};
    int problem = request->input ? fill_pipe(&streams[STACK__STDIN], request->input) : 0;
    if (!problem && request->stdout_limit)
        problem = stack__native_pipe(&child->out_fd, &streams[STACK__STDOUT]);
    if (!problem)
        problem = stack__native_pipe(&child->err_fd, &streams[STACK__STDERR]);
    child->result->code = problem;
    bool started =
        !problem && stack__native_spawn(&child->spawned, child->result, request, streams);
    for (size_t i = 0; i < STACK__COUNT(streams); i++)
        close_pipe(&streams[i]);
    return started;
}

void stack__child_run(stack__child_result *result, const stack__child_request *request)
{
    struct child child = {request, result, .out_fd = -1, .err_fd = -1, .wait_ms = 1};
    *result = (stack__child_result){STACK__CHILD_NOT_STARTED, .out.limit = request->stdout_limit};
    if (start(&child)) {
        supervise(&child);
        stack__native_release(&child.spawned);
    }
    if (result->err.failed || (result->out.failed && !result->out.too_large)) {
        result->end = STACK__CHILD_LOST;
        result->code = ENOMEM;
    }
    close_pipe(&child.out_fd);
    close_pipe(&child.err_fd);
}
