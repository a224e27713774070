#include "plugin/rpc/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static const int caught[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
enum {
    CAUGHT_COUNT = sizeof caught / sizeof *caught
};

static struct sigaction previous[CAUGHT_COUNT];
static const stack__rpc_event *_Atomic wake_event;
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

void stack__rpc_signals_catch(const stack__rpc_event *wake, bool interruptible)
{
    wake_event = wake;
    ending = false;
    for (size_t i = 0; i < CAUGHT_COUNT; i++) {
        bool harmless = caught[i] == SIGPIPE || (caught[i] == SIGINT && !interruptible);
        struct sigaction action = {.sa_handler = harmless ? survive : ask_to_end,
                                   .sa_flags = SA_RESTART};
        sigemptyset(&action.sa_mask);
        sigaction(caught[i], NULL, &previous[i]);
        bool under_nohup = caught[i] == SIGHUP && previous[i].sa_handler == SIG_IGN;
        if (!under_nohup)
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
