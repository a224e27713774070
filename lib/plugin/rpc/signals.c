#include "plugin/rpc/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const int caught[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGABRT,
                             SIGBUS, SIGFPE, SIGILL,  SIGSEGV};
enum {
    CAUGHT_COUNT = sizeof caught / sizeof *caught
};

static struct sigaction previous[CAUGHT_COUNT];
static const stack__rpc_event *_Atomic wake_event;
static const stack__rpc_listener *_Atomic open_listener;
static atomic_bool ending;

/* A handler, since child processes would inherit SIG_IGN. */
static void survive(int number)
{
    (void)number;
}

static void ask_to_end(int number)
{
    (void)number;
    int saved_errno = errno;
    ending = true;
    stack__rpc_event_raise(wake_event);
    errno = saved_errno;
}

/* Terraform shows its user a plugin's standard error only from a line that starts this way. */
static void crash(int number)
{
    static const char notice[] = "panic: the provider crashed. To see where, run it with -debug "
                                 "under a debugger, or build it with -fsanitize=address.\n";
    ssize_t written = write(STDERR_FILENO, notice, sizeof notice - 1);
    (void)written;
    stack__rpc_listener_remove(open_listener);
    signal(number, SIG_DFL);
    raise(number);
}

typedef void signal_handler(int number);

/* NULL leaves a signal to whoever has claimed it: nohup, a sanitizer or the provider's author. */
static signal_handler *choose_handler(int number, bool claimed, bool interruptible)
{
    switch (number) {
    case SIGPIPE:
        return survive;
    case SIGINT:
        return interruptible ? ask_to_end : survive;
    case SIGTERM:
        return ask_to_end;
    case SIGHUP:
        return claimed ? NULL : ask_to_end;
    default:
        return claimed ? NULL : crash;
    }
}

void stack__rpc_signals_catch(const stack__rpc_event *wake, const stack__rpc_listener *listener,
                              bool interruptible)
{
    wake_event = wake;
    open_listener = listener;
    ending = false;
    for (size_t i = 0; i < CAUGHT_COUNT; i++) {
        sigaction(caught[i], NULL, &previous[i]);
        bool claimed = previous[i].sa_handler != SIG_DFL;
        struct sigaction action = {.sa_handler = choose_handler(caught[i], claimed, interruptible),
                                   .sa_flags = SA_RESTART};
        sigemptyset(&action.sa_mask);
        if (action.sa_handler)
            sigaction(caught[i], &action, NULL);
    }
}

bool stack__rpc_signals_ending(void)
{
    return ending;
}

void stack__rpc_signals_restore(void)
{
    for (size_t i = 0; i < CAUGHT_COUNT; i++)
        sigaction(caught[i], &previous[i], NULL);
}
