/* Following and stopping a program that spawn.c has started. */
#include "util/os/common/native.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

bool stack__native_reap(const stack__native_process *child, stack__child_result *result, bool wait)
{
    int status = 0;
    pid_t pid = 0;
    do
        pid = waitpid((pid_t)child->process, &status, wait ? 0 : WNOHANG);
    while (pid < 0 && errno == EINTR);
    if (pid == 0)
        return false;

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
    return true;
}

static bool send_to_leader(const stack__native_process *child, int number)
{
    return !child->reaped && kill((pid_t)child->process, number) == 0;
}

/* A group keeps its id for as long as it has a member, even once its leader is reaped. */
static bool send_to_all(const stack__native_process *child, int number)
{
    return child->group ? kill(-(pid_t)child->group, number) == 0 : send_to_leader(child, number);
}

void stack__native_ask_to_stop(const stack__native_process *child)
{
    send_to_all(child, SIGTERM);
    /* A program that has tried to prompt on the terminal is suspended. */
    send_to_all(child, SIGCONT);
}

bool stack__native_is_running(const stack__native_process *child)
{
    return send_to_all(child, 0);
}

void stack__native_kill(const stack__native_process *child)
{
    send_to_all(child, SIGKILL);
    send_to_leader(child, SIGKILL); /* It may have left its group. */
}

void stack__native_release(const stack__native_process *child)
{
    (void)child;
}

const char *stack__signal_name(int number)
{
    return strsignal(number);
}
