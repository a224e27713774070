/* Between fork and exec only plain system calls are safe, since another thread may have held a lock
 * of the C library. */
#include "util/os/posix/child/exec.h"

#include "util/os/common/native.h"
#include "util/os/file.h"
#include "util/os/posix/extensions.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    FIRST_FREE_FD = STDERR_FILENO + 1,
    NOT_STARTED_STATUS = 127
};

static bool move_descriptor(int to, int from)
{
    return from >= 0 && dup2(from, to) == to && fcntl(to, F_SETFD, 0) == 0;
}

static bool arrange_streams(const stack__exec_plan *plan)
{
    const stack__child_request *request = plan->request;
    /* Stdin last: in a process that has none, one of the pipes may have its number. */
    for (int fd = STDERR_FILENO; fd >= STDIN_FILENO; fd--) {
        int source = plan->streams[fd];
        if (source < 0 && (request->in_our_place || (fd == STDIN_FILENO && request->attended)))
            continue;
        if (source < 0)
            source = open("/dev/null", (fd == STDIN_FILENO ? O_RDONLY : O_WRONLY) | O_CLOEXEC);
        if (!move_descriptor(fd, source))
            return false;
    }
    return true;
}

/* Ours are close-on-exec, but this process may itself have inherited some. */
static bool close_all_but(int *report)
{
    if (dup2(*report, FIRST_FREE_FD) < 0)
        return false;
    *report = FIRST_FREE_FD;
    stack__posix_close_from(FIRST_FREE_FD + 1);
    return fcntl(*report, F_SETFD, FD_CLOEXEC) == 0;
}

/* One that shares our terminal goes on ignoring what we ignore, as under nohup. */
static void reset_signals(bool attended)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction before;
        if (sigaction(number, NULL, &before) == 0 && !(attended && before.sa_handler == SIG_IGN))
            sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

/* execve changes no string, but its signature is older than const. */
static char *const *as_vector(const char *const *strings)
{
    union {
        const char *const *constant;
        char *const *legacy;
    } vector = {strings};
    return vector.legacy;
}

/* Returns only after a failure, with errno set. */
static void become_program(const stack__exec_plan *plan, int *report)
{
    const stack__child_request *request = plan->request;
    if (!request->attended && setpgid(0, 0) != 0)
        return;
    if (plan->directory != AT_FDCWD && fchdir(plan->directory) != 0)
        return;
    if (!arrange_streams(plan))
        return;
    /* A descriptor that we inherited may be named in an argument, as /dev/fd/63 is. */
    if (!request->in_our_place && !close_all_but(report))
        return;
    stack__posix_restore_limit();
    reset_signals(request->attended);
    execve(plan->program, as_vector(request->arguments), as_vector(plan->environment));
}

/* No handler of ours may run in the child, so it starts with every signal blocked. */
static int fork_child(pid_t *pid, const stack__exec_plan *plan, int report)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    *pid = stack__posix_fork();
    int problem = *pid < 0 ? errno : 0;
    if (*pid == 0) {
        become_program(plan, &report);
        problem = errno;
        stack__fs_write(report, &problem, sizeof problem);
        _exit(NOT_STARTED_STATUS);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return problem;
}

/* A pipe that an exec closes, and a failure is written to. Its writer is no standard stream. */
static int open_report(int *reader, int *writer)
{
    int problem = stack__native_pipe(reader, writer);
    if (problem || *writer >= FIRST_FREE_FD)
        return problem;
    int low = *writer;
    *writer = fcntl(low, F_DUPFD_CLOEXEC, FIRST_FREE_FD);
    problem = *writer < 0 ? errno : 0;
    close(low);
    return problem;
}

int stack__exec_start(pid_t *pid, const stack__exec_plan *plan)
{
    int reader, writer, problem = open_report(&reader, &writer);
    if (!problem)
        problem = fork_child(pid, plan, writer);
    stack__fs_close(writer);
    size_t count = sizeof problem;
    if (!problem && stack__native_read(reader, &problem, &count) == 0 && count > 0)
        stack__native_reap(&(stack__native_process){.process = *pid}, &(stack__child_result){0},
                           true);
    stack__fs_close(reader);
    return problem;
}
