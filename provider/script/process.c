#include "process.h"

#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* An exit cannot be polled for portably, so it is looked for after each wait. Waits are short
 * after any activity, such as the pipes closing, and grow to this. */
enum {
    LONGEST_WAIT_MS = 64
};

struct child {
    const struct process_request *request;
    struct process_result *result;
    pid_t pid;
    bool reaped;
    int out_fd, err_fd; /* -1 once closed. */
    int wait_ms;
};

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void close_pipe(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void read_pipe(int *fd, struct process_output *output, size_t capacity)
{
    ssize_t count = read(*fd, output->bytes + output->length, capacity - output->length);
    if (count > 0)
        output->length += (size_t)count;
    else if (count == 0 || errno != EINTR)
        close_pipe(fd);
}

static bool flooded(const struct child *child)
{
    return child->result->out.length > child->request->stdout_limit;
}

static void read_stdout(struct child *child)
{
    read_pipe(&child->out_fd, &child->result->out, child->request->stdout_limit + 1);
    if (flooded(child))
        close_pipe(&child->out_fd);
}

/* The buffer holds twice what is kept, and loses its older half when full. */
static void read_stderr(struct child *child)
{
    struct process_output *err = &child->result->err;
    size_t kept = child->request->stderr_kept;
    if (err->length == 2 * kept) {
        memcpy(err->bytes, err->bytes + kept, kept);
        explicit_bzero(err->bytes + kept, kept);
        err->length = kept;
    }
    read_pipe(&child->err_fd, err, 2 * kept);
}

/* Waits briefly and takes in any output. Returns whether `cancel_fd` is readable. */
static bool pump(struct child *child, int cancel_fd)
{
    struct pollfd fds[] = {
        {.fd = child->out_fd, .events = POLLIN},
        {.fd = child->err_fd, .events = POLLIN},
        {.fd = cancel_fd, .events = POLLIN},
    };
    if (poll(fds, sizeof fds / sizeof *fds, child->wait_ms) > 0)
        child->wait_ms = 1;
    else if (child->wait_ms < LONGEST_WAIT_MS)
        child->wait_ms *= 2;
    if (fds[0].revents)
        read_stdout(child);
    if (fds[1].revents)
        read_stderr(child);
    return fds[2].revents != 0;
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

    struct process_result *result = child->result;
    if (pid < 0) {
        result->end = PROCESS_LOST;
        result->code = errno;
    } else if (WIFEXITED(status)) {
        result->end = PROCESS_EXITED;
        result->code = WEXITSTATUS(status);
    } else {
        result->end = PROCESS_SIGNALLED;
        result->code = WTERMSIG(status);
    }
    return child->reaped = true;
}

/* The group keeps its id for as long as it has a member, even once its leader is reaped. */
static bool group_is_gone(struct child *child)
{
    return reap(child, WNOHANG) && kill(-child->pid, 0) < 0;
}

static void stop(struct child *child, enum process_end reason)
{
    kill(-child->pid, SIGTERM);
    /* A program that has tried to prompt on the terminal is suspended. */
    kill(-child->pid, SIGCONT);
    int64_t deadline = now_ms() + PROCESS_GRACE_MS;
    bool gone = false;
    while (!gone && now_ms() < deadline) {
        pump(child, -1);
        gone = group_is_gone(child);
    }
    if (!gone)
        kill(-child->pid, SIGKILL);
    if (!child->reaped)
        kill(child->pid, SIGKILL); /* It may have left its group. */
    reap(child, 0);
    pump(child, -1);
    child->result->end = reason;
}

static void linger(struct child *child)
{
    int64_t deadline = now_ms() + PROCESS_LINGER_MS;
    while ((child->out_fd >= 0 || child->err_fd >= 0) && now_ms() < deadline)
        pump(child, -1);
    if (flooded(child))
        child->result->end = PROCESS_FLOODED;
}

static void supervise(struct child *child)
{
    int64_t deadline = now_ms() + child->request->timeout_ms;
    while (!child->reaped) {
        bool cancelled = pump(child, child->request->cancel_fd);
        if (flooded(child))
            stop(child, PROCESS_FLOODED);
        else if (reap(child, WNOHANG))
            linger(child);
        else if (cancelled)
            stop(child, PROCESS_CANCELLED);
        else if (now_ms() >= deadline)
            stop(child, PROCESS_TIMED_OUT);
    }
}

/* Returns 0 or an errno value. */
static int start(struct child *child)
{
    const struct process_request *request = child->request;
    /* Pages that no output reaches cost nothing, and a buffer that never moves leaves no copy. */
    child->result->out.bytes = malloc(request->stdout_limit + 1);
    child->result->err.bytes = malloc(2 * request->stderr_kept);
    if (!child->result->out.bytes || !child->result->err.bytes)
        return ENOMEM;

    int out[2] = {-1, -1}, err[2] = {-1, -1};
    bool piped =
        (request->stdout_limit == 0 || pipe2(out, O_CLOEXEC) == 0) && pipe2(err, O_CLOEXEC) == 0;
    int error = piped ? launch(&child->pid, request, out[1], err[1]) : errno;
    child->out_fd = out[0];
    child->err_fd = err[0];
    close_pipe(&out[1]);
    close_pipe(&err[1]);
    return error;
}

void process_run(struct process_result *result, const struct process_request *request)
{
    struct child child = {request, result, .out_fd = -1, .err_fd = -1, .wait_ms = 1};
    *result = (struct process_result){.end = PROCESS_NOT_STARTED};
    result->code = start(&child);
    if (child.pid > 0 && result->code == 0)
        supervise(&child);
    close_pipe(&child.out_fd);
    close_pipe(&child.err_fd);
}

static void release_output(struct process_output *output)
{
    if (output->bytes)
        explicit_bzero(output->bytes, output->length);
    free(output->bytes);
    *output = (struct process_output){0};
}

void process_release(struct process_result *result)
{
    release_output(&result->out);
    release_output(&result->err);
}
