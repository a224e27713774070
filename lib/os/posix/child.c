#include "os/child.h"

#include "base/wipe.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/posix/extensions.h"
#include "os/posix/spawn.h"
#include "os/wait.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* An exit cannot be polled for portably, so it is looked for after each wait. Waits are short
 * after any activity, such as the pipes closing, and grow to this. */
enum {
    LONGEST_WAIT_MS = 64,
    CHUNK_SIZE = 64 * 1024
};

struct child {
    const stack__child_request *request;
    stack__child_result *result;
    pid_t pid;
    bool reaped;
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
    ssize_t count = read(*fd, chunk, sizeof chunk);
    if (count > 0 ? !stack__buffer_append(output, chunk, (size_t)count)
                  : count == 0 || errno != EINTR)
        close_pipe(fd);
    stack__wipe(chunk, count > 0 ? (size_t)count : 0);
}

static bool flooded(const struct child *child)
{
    return child->result->out.failed;
}

/* Waits briefly and takes in any output. Returns whether `cancel_fd` is readable. */
static bool pump(struct child *child, int cancel_fd)
{
    stack__watch watches[] = {{.fd = child->out_fd}, {.fd = child->err_fd}, {.fd = cancel_fd}};
    stack__wait_any(watches, STACK__COUNT(watches), stack__now_ms() + child->wait_ms);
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

static bool reap(struct child *child, int options)
{
    if (child->reaped)
        return true;
    int status = 0;
    pid_t pid = 0;
    do
        pid = waitpid(child->pid, &status, options);
    while (pid < 0 && errno == EINTR);
    if (pid == 0)
        return false;

    stack__child_result *result = child->result;
    if (pid < 0) {
        result->end = STACK__CHILD_LOST;
        result->code = errno;
    } else if (WIFEXITED(status)) {
        result->end = STACK__CHILD_EXITED;
        result->code = WEXITSTATUS(status);
    } else {
        result->end = STACK__CHILD_SIGNALLED;
        result->code = WTERMSIG(status);
    }
    return child->reaped = true;
}

/* A group keeps its id for as long as it has a member, even once its leader is reaped. */
static bool send_to_all(const struct child *child, int number)
{
    if (child->request->attended)
        return !child->reaped && kill(child->pid, number) == 0;
    return kill(-child->pid, number) == 0;
}

static void stop(struct child *child, stack__child_end reason)
{
    send_to_all(child, SIGTERM);
    /* A program that has tried to prompt on the terminal is suspended. */
    send_to_all(child, SIGCONT);
    int64_t deadline = stack__now_ms() + STACK__CHILD_GRACE_MS;
    bool gone = false;
    while (!gone && stack__now_ms() < deadline) {
        pump(child, -1);
        gone = reap(child, WNOHANG) && !send_to_all(child, 0);
    }
    if (!gone)
        send_to_all(child, SIGKILL);
    if (!child->reaped)
        kill(child->pid, SIGKILL); /* It may have left its group. */
    reap(child, 0);
    pump(child, -1);
    child->result->end = reason;
}

static void linger(struct child *child)
{
    int64_t deadline = stack__now_ms() + STACK__CHILD_LINGER_MS;
    while ((child->out_fd >= 0 || child->err_fd >= 0) && stack__now_ms() < deadline)
        pump(child, -1);
    if (flooded(child))
        child->result->end = STACK__CHILD_FLOODED;
}

static void supervise(struct child *child)
{
    int64_t deadline = stack__now_ms() + child->request->timeout_ms;
    while (!child->reaped) {
        bool cancelled = pump(child, child->request->cancel_fd);
        if (flooded(child))
            stop(child, STACK__CHILD_FLOODED);
        else if (reap(child, WNOHANG))
            linger(child);
        else if (cancelled)
            stop(child, STACK__CHILD_CANCELLED);
        else if (stack__now_ms() >= deadline)
            stop(child, STACK__CHILD_TIMED_OUT);
    }
}

/* These return 0 or an errno value. The first leaves -1 in both ends if it fails. */
static int open_pipe(int *reader, int *writer)
{
    int ends[2] = {-1, -1}, problem = stack__posix_pipe(ends) ? 0 : errno;
    *reader = ends[0];
    *writer = ends[1];
    return problem;
}

static int fill_pipe(int *reader, const char *text)
{
    int writer = -1, problem = strlen(text) > PIPE_BUF ? E2BIG : open_pipe(reader, &writer);
    if (!problem)
        problem = stack__fs_write(writer, text, strlen(text));
    close_pipe(&writer);
    return problem;
}

static int start(struct child *child)
{
    const stack__child_request *request = child->request;
    int streams[] = {-1, -1, -1};
    int problem = request->input ? fill_pipe(&streams[STDIN_FILENO], request->input) : 0;
    if (!problem && request->stdout_limit)
        problem = open_pipe(&child->out_fd, &streams[STDOUT_FILENO]);
    if (!problem)
        problem = open_pipe(&child->err_fd, &streams[STDERR_FILENO]);
    if (!problem)
        problem = stack__posix_spawn(&child->pid, request, streams);
    for (size_t i = 0; i < STACK__COUNT(streams); i++)
        close_pipe(&streams[i]);
    return problem;
}

void stack__child_run(stack__child_result *result, const stack__child_request *request)
{
    struct child child = {request, result, .out_fd = -1, .err_fd = -1, .wait_ms = 1};
    *result = (stack__child_result){STACK__CHILD_NOT_STARTED, .out.limit = request->stdout_limit};
    result->code = start(&child);
    if (child.pid > 0 && result->code == 0)
        supervise(&child);
    if (result->err.failed || (result->out.failed && !result->out.too_large)) {
        result->end = STACK__CHILD_LOST;
        result->code = ENOMEM;
    }
    close_pipe(&child.out_fd);
    close_pipe(&child.err_fd);
}

const char *stack__signal_name(int number)
{
    return strsignal(number);
}
