/* A program that runs in our place stays in our process group, so that the terminal and job control
 * treat it as they would without us. A signal to the group has then reached it already, and only
 * one that was sent to us alone is passed on: Terraform gives up its state at a second interrupt.
 * Each kind of signal is judged by itself, since several may come at once. */
#include "util/os/clock.h"
#include "util/os/file.h"
#include "util/os/posix/child/witness.h"
#include "util/os/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    /* `timeout` signals us and then the group, and a service manager each process in turn. */
    SAME_SIGNAL_MS = 100,
    /* An exit is also looked for this often, as SIGCHLD may be blocked. */
    LONGEST_WAIT_MS = 250,
    KINDS = STACK__WITNESSED_SIGNALS
};

static atomic_bool received[KINDS];
/* Never closed, since a handler may still be running on another thread. */
static stack__event wake = {-1, -1};

static void note_signal(int number)
{
    int saved_errno = errno;
    for (size_t i = 0; i < KINDS; i++)
        if (stack__witnessed_signals[i] == number)
            received[i] = true;
    stack__event_raise(&wake);
    errno = saved_errno;
}

static void set_handler(int number, void (*handler)(int), struct sigaction *before)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, before);
}

/* Sets the handler of each signal that was ignored `before`. */
static void handle_ignored(const struct sigaction *before, void (*handler)(int))
{
    for (size_t i = 0; i < KINDS; i++)
        if (before[i].sa_handler == SIG_IGN)
            set_handler(stack__witnessed_signals[i], handler, NULL);
}

static bool any_received(void)
{
    bool any = false;
    for (size_t i = 0; i < KINDS; i++)
        any |= received[i];
    return any;
}

static bool has_the_keyboard(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool has = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();
    stack__fs_close(terminal);
    return has;
}

/* For a signal that we first noticed at `noticed_ms`. Those that came since count as the same. */
static void pass_on(pid_t program, stack__witness *witness, size_t kind, int64_t noticed_ms)
{
    int number = stack__witnessed_signals[kind];
    received[kind] = false;
    stack__witness_ask(witness);
    bool came_to_all = witness->saw_ms[kind] >= noticed_ms - SAME_SIGNAL_MS;
    /* With no witness to go by, what could have been typed is taken to have been. */
    if (witness->output < 0 && (number == SIGINT || number == SIGQUIT))
        came_to_all |= has_the_keyboard();
    if (!came_to_all || getpgid(program) != getpgrp())
        kill(program, number);
}

static void follow(const stack__native_process *program, stack__child_result *result,
                   stack__witness *witness)
{
    pid_t pid = (pid_t)program->process;
    bool is_pending[KINDS] = {0};
    int64_t noticed_ms[KINDS] = {0};
    /* One that came while the program was being started may have come too early for it. */
    for (size_t i = 0; i < KINDS; i++)
        if (atomic_exchange(&received[i], false))
            kill(pid, stack__witnessed_signals[i]);

    while (!stack__native_reap(program, result, false)) {
        int64_t now = stack__clock_now_ms(), deadline = now + LONGEST_WAIT_MS;
        for (size_t i = 0; i < KINDS; i++) {
            if (!is_pending[i]) {
                is_pending[i] = received[i];
                noticed_ms[i] = now;
            }
            int64_t due = noticed_ms[i] + SAME_SIGNAL_MS;
            if (is_pending[i] && due <= now) {
                pass_on(pid, witness, i, noticed_ms[i]);
                is_pending[i] = false;
            } else if (is_pending[i] && due < deadline) {
                deadline = due;
            }
        }
        stack__wait_item watches[] = {{.fd = wake.fd}, {.fd = witness->output}};
        stack__wait_any(watches, STACK__COUNT(watches), deadline);
        stack__event_clear(&wake);
        stack__witness_listen(witness);
    }
}

void stack__child_run_in_place(stack__child_result *result, const char *const *arguments,
                               const char *const *environment)
{
    *result = (stack__child_result){.end = STACK__CHILD_NOT_STARTED};
    if (wake.fd < 0 && !stack__event_open(&wake)) {
        result->code = errno;
        return;
    }
    struct sigaction before[KINDS], on_child_before;
    set_handler(SIGCHLD, note_signal, &on_child_before);
    for (size_t i = 0; i < KINDS; i++) {
        received[i] = false;
        set_handler(stack__witnessed_signals[i], note_signal, &before[i]);
    }
    stack__witness witness;
    stack__witness_start(&witness);
    handle_ignored(before, SIG_IGN); /* For the program to inherit. */
    const stack__child_request request = {arguments, .environment = environment, .attended = true,
                                          .in_our_place = true};
    stack__native_process program;
    if (any_received() || stack__signals_stopping()) {
        result->end = STACK__CHILD_CANCELLED;
    } else if (stack__native_spawn(&program, result, &request, (int[]){-1, -1, -1})) {
        handle_ignored(before, note_signal);
        follow(&program, result, &witness);
    }
    stack__witness_stop(&witness);
    for (size_t i = 0; i < KINDS; i++)
        sigaction(stack__witnessed_signals[i], &before[i], NULL);
    sigaction(SIGCHLD, &on_child_before, NULL);
}
