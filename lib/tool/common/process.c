#include "tool/common/process.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAMS = 2, /* stdout, then stderr. */
    CHUNK_SIZE = 16 * 1024,
    EXIT_POLL_MS = 5
};

typedef struct child {
    pid_t pid;
    struct pollfd pipes[STREAMS];
    stack__buffer printed[STREAMS];
    int64_t deadline;
} child;

/* These two return 0 or an errno value. */
static int fill_pipe(int *reader, const char *text)
{
    int ends[2];
    size_t length = strlen(text);
    if (length > PIPE_BUF)
        return E2BIG;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    *reader = ends[0];
    int problem = write(ends[1], text, length) < 0 ? errno : 0;
    close(ends[1]);
    return problem;
}

static int start(child *running, const stack__process *process)
{
    posix_spawn_file_actions_t actions;
    int problem = posix_spawn_file_actions_init(&actions);
    if (problem)
        return problem;
    int writers[STREAMS] = {-1, -1};
    for (int i = 0; i < STREAMS && !problem; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0) {
            problem = errno;
            break;
        }
        running->pipes[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        writers[i] = ends[1];
        problem = posix_spawn_file_actions_adddup2(&actions, writers[i], STDOUT_FILENO + i);
    }
    int input = -1;
    if (!problem && process->input && !(problem = fill_pipe(&input, process->input)))
        problem = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);

    /* posix_spawnp does not write to the arguments, though its type allows that. */
    char *const *arguments;
    memcpy(&arguments, &process->arguments, sizeof arguments);
    if (!problem)
        problem = posix_spawnp(&running->pid, arguments[0], &actions, NULL, arguments, environ);
    for (int i = 0; i < STREAMS; i++)
        if (writers[i] >= 0)
            close(writers[i]);
    if (input >= 0)
        close(input);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static void read_some(struct pollfd *source, stack__buffer *printed)
{
    char chunk[CHUNK_SIZE];
    ssize_t count = read(source->fd, chunk, sizeof chunk);
    if (count > 0) {
        stack__buffer_append(printed, chunk, (size_t)count);
    } else if (count == 0 || errno != EINTR) {
        close(source->fd);
        source->fd = -1;
    }
}

static bool overflowed(const child *running)
{
    return running->printed[0].failed || running->printed[1].failed;
}

/* Reads until the child has exited and its pipes are drained; a daemon that it started may keep
 * them open for longer. False at a limit. */
static bool follow(child *running, int *status)
{
    bool exited = false;
    while (!overflowed(running) && stack__now_ms() < running->deadline) {
        int ready = poll(running->pipes, STREAMS, exited ? 0 : EXIT_POLL_MS);
        for (int i = 0; ready > 0 && i < STREAMS; i++)
            if (running->pipes[i].revents)
                read_some(&running->pipes[i], &running->printed[i]);
        if (ready == 0 && exited)
            return true;
        if (ready == 0)
            exited = waitpid(running->pid, status, WNOHANG) != 0;
    }
    if (!exited) {
        kill(running->pid, SIGKILL);
        waitpid(running->pid, status, 0);
    }
    return false;
}

bool stack__process_run(stack__job *job, stack__process *process)
{
    const char *name = process->arguments[0];
    child running = {
        .pipes = {{.fd = -1}, {.fd = -1}},
        .printed = {{.limit = process->output_limit}, {.limit = process->output_limit}},
        .deadline = stack__now_ms() + (int64_t)process->seconds * 1000,
    };
    int status = -1, problem = start(&running, process);
    bool finished = !problem && follow(&running, &status);
    process->not_found = problem == ENOENT;
    if (finished) {
        process->succeeded = status == 0;
        process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        process->output = stack__job_take(job, &running.printed[0]);
        process->errors = stack__job_trim(job, stack__buffer_text(&running.printed[1]));
    } else if (problem) {
        stack__job_set_error(job, "cannot run %s: %s", name, strerror(problem));
    } else if (overflowed(&running)) {
        stack__job_set_error(job, "%s printed more than %zu bytes", name, process->output_limit);
    } else {
        stack__job_set_error(job, "%s did not finish within %u s", name, process->seconds);
    }
    for (int i = 0; i < STREAMS; i++) {
        if (running.pipes[i].fd >= 0)
            close(running.pipes[i].fd);
        stack__buffer_free(&running.printed[i]);
    }
    return finished && !job->arena.failed;
}
