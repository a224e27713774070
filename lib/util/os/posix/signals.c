#include "util/os/signals.h"

#include "util/base/attributes.h"
#include "util/os/common/crash.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <unistd.h>

typedef void signal_handler(int number);

static const int caught[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGALRM, SIGABRT,
                             SIGBUS, SIGFPE, SIGILL,  SIGSEGV, SIGTRAP};
static struct sigaction previous[STACK__COUNT(caught)];
static stack__signal_plan stored_plan;
static const stack__signal_plan *_Atomic current_plan;
static atomic_bool stopping;

/* A handler, since child processes would inherit SIG_IGN. */
static void survive(int number)
{
    (void)number;
}

static void ask_to_stop(int number)
{
    (void)number;
    int saved_errno = errno;
    const stack__signal_plan *plan = current_plan;
    const struct itimerval grace = {
        .it_value = {plan->grace_ms / 1000, (suseconds_t)(plan->grace_ms % 1000 * 1000)}};
    if (!atomic_exchange(&stopping, true) && plan->grace_ms)
        setitimer(ITIMER_REAL, &grace, NULL);
    stack__event_raise(plan->stop);
    errno = saved_errno;
}

static void give_up(int number)
{
    (void)number;
    _exit(current_plan->late_status);
}

static const char *crash_name(int number)
{
    switch (number) {
    case SIGABRT:
        return "SIGABRT";
    case SIGBUS:
        return "SIGBUS";
    case SIGFPE:
        return "SIGFPE";
    case SIGILL:
        return "SIGILL";
    case SIGTRAP:
        return "SIGTRAP";
    default:
        return "SIGSEGV";
    }
}

static void crash(int number)
{
    const stack__signal_plan *plan = current_plan;
    stack__crash_line line;
    stack__crash_describe(&line, plan, crash_name(number));
    ssize_t written = write(STDERR_FILENO, line.text, line.length);
    (void)written;
    stack__local_listener_remove(plan->listener);
    poll(NULL, 0, STACK__CRASH_PAUSE_MS);
    signal(number, SIG_DFL);
    raise(number);
}

/* NULL leaves a signal to whoever has claimed it: nohup, a sanitizer or the provider's author. */
static signal_handler *choose_handler(const stack__signal_plan *plan, int number, bool claimed)
{
    switch (number) {
    case SIGPIPE:
        return survive;
    case SIGINT:
        return plan->interrupt_stops ? ask_to_stop : survive;
    case SIGTERM:
        return ask_to_stop;
    case SIGHUP:
        return plan->hangup_stops && !claimed ? ask_to_stop : NULL;
    case SIGALRM:
        return plan->grace_ms ? give_up : NULL;
    default:
        return plan->crash_notice && !claimed ? crash : NULL;
    }
}

static void handle(int number, signal_handler *handler)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    if (handler == crash)
        action.sa_flags |= SA_ONSTACK;
    sigemptyset(&action.sa_mask);
    if (handler)
        sigaction(number, &action, NULL);
}

void stack__signals_prepare_program(void)
{
    handle(SIGPIPE, survive);
}

void stack__signals_catch(const stack__signal_plan *plan)
{
    stored_plan = *plan;
    current_plan = &stored_plan;
    stopping = false;
    if (plan->crash_notice)
        stack__crash_prepare();
    for (size_t i = 0; i < STACK__COUNT(caught); i++) {
        sigaction(caught[i], NULL, &previous[i]);
        if (!plan->keeps_ignoring || previous[i].sa_handler != SIG_IGN)
            handle(caught[i], choose_handler(plan, caught[i], previous[i].sa_handler != SIG_DFL));
    }
}

void stack__signals_restore(void)
{
    for (size_t i = 0; i < STACK__COUNT(caught); i++)
        sigaction(caught[i], &previous[i], NULL);
}

bool stack__signals_stopping(void)
{
    return stopping;
}

void stack__signals_defer_interrupt(void (*work)(void *context), void *context)
{
    sigset_t only, before;
    sigemptyset(&only);
    sigaddset(&only, SIGINT);
    pthread_sigmask(SIG_BLOCK, &only, &before);
    work(context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
