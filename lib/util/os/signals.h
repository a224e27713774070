/* Signals, and what stands for them on other systems. This is for a program, which owns its
 * process. Its children inherit none of it. */
#ifndef STACK_UTIL_OS_SIGNALS_H
#define STACK_UTIL_OS_SIGNALS_H

#include "util/os/listener.h"
#include "util/os/wait.h"

/* Comes before the others. Writing to a closed pipe or socket fails, and does not end the process.
 * A Ctrl-C that no plan catches ends it, and never with status 0. */
void stack__signals_prepare_program(void);

typedef struct stack__signal_plan {
    const stack__event *stop; /* Raised by a request to end, such as SIGTERM. */
    bool interrupt_stops;     /* Otherwise Ctrl-C does nothing. */
    bool hangup_stops;        /* Unless it is ignored, as under nohup. */
    bool keeps_ignoring;      /* No signal that is ignored is caught, so a child ignores it too. */

    /* If not 0, the process exits with `late_status` this long after a request to end. */
    unsigned grace_ms;
    int late_status;

    /* If not NULL, a crash that nobody else handles removes the listener and prints a line: the
     * notice, the signal, the thread's label from os/crash.h, and the advice. */
    const char *crash_notice, *crash_advice;
    const stack__local_listener *listener;
} stack__signal_plan;

/* One plan at a time. What it points at lasts until the second call, or to the end. */
void stack__signals_catch(const stack__signal_plan *plan);
void stack__signals_restore(void);
bool stack__signals_stopping(void);

/* Runs `work`, and acts on a Ctrl-C only once that has returned. For a program with one thread. */
void stack__signals_defer_interrupt(void (*work)(void *context), void *context);

#endif
