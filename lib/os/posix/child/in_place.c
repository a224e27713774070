/* A program that runs in our place stays in our process group, so that the terminal and job control
 * treat it as they would without us. A signal to the group has then reached it already, and only
 * one that was sent to us alone is passed on: Terraform gives up its state at a second interrupt.
 *
 * The system does not say which of the two a signal was. So an idle `cat` stands in the group as a
 * witness, and dies of those that came to everyone. A copy of this process would not do, since
 * `pkill stackctl` would reach it too. */
#include "os/clock.h"
#include "os/common/native.h"
#include "os/file.h"
#include "os/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    /* `timeout` signals us and then the group, and a service manager each process in turn. */
    SETTLE_MS = 100,
    /* An exit is also looked for this often, as SIGCHLD may be blocked. */
    LONGEST_WAIT_MS = 250
};

static const int caught[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGCHLD};
static atomic_bool received[STACK__COUNT(caught)];
/* Never closed, since a handler may still be running on another thread. */
static stack__event wake = {-1, -1};

typedef struct witness {
    stack__spawned spawned;
    stack__child_result result;
    int input; /* It ends when this closes. -1 if there is no witness. */
} witness;

static void note_signal(int number)
{
    int saved_errno = errno;
    for (size_t i = 0; i < STACK__COUNT(caught); i++)
        if (caught[i] == number && number != SIGCHLD)
            received[i] = true;
    stack__event_raise(&wake);
    errno = saved_errno;
}

static void set_handler(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

/* With `before`, what was ignored then is ignored again, for a child to inherit. */
static void catch_signals(const struct sigaction *before)
{
    for (size_t i = 0; i < STACK__COUNT(caught); i++) {
        bool ignores = before && before[i].sa_handler == SIG_IGN && caught[i] != SIGCHLD;
        set_handler(caught[i], ignores ? SIG_IGN : note_signal);
    }
}

static bool any_received(void)
{
    bool any = false;
    for (size_t i = 0; i < STACK__COUNT(caught); i++)
        any |= received[i];
    return any;
}

static bool start_cat(witness *posted, int input, int output)
{
    static const char *const arguments[] = {"cat", NULL}, *const usual_path[] = {NULL};
    const int streams[] = {input, output, output};
    /* Some systems start any other child by giving up the descriptors that the program is to get.
     */
    stack__child_request request = {arguments, .environment = usual_path, .attended = true,
                                    .in_our_place = true};
    if (stack__native_spawn(&posted->spawned, &posted->result, &request, streams))
        return true;
    request.environment = NULL;
    return stack__native_spawn(&posted->spawned, &posted->result, &request, streams);
}

static witness post_witness(void)
{
    witness posted = {.input = -1};
    int reader = -1, nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    set_handler(SIGQUIT, SIG_IGN); /* It would leave a core file. */
    if (stack__native_pipe(&reader, &posted.input) == 0 && !start_cat(&posted, reader, nowhere)) {
        stack__fs_close(posted.input);
        posted.input = -1;
    }
    set_handler(SIGQUIT, note_signal);
    stack__fs_close(reader);
    stack__fs_close(nowhere);
    return posted;
}

static bool was_signalled(witness *posted, bool wait)
{
    stack__spawned *spawned = &posted->spawned;
    if (posted->input >= 0 && !spawned->reaped)
        spawned->reaped = stack__native_reap(spawned, &posted->result, wait);
    return posted->result.end == STACK__CHILD_SIGNALLED;
}

/* Whether a signal had reached it. */
static bool dismiss_witness(witness *posted)
{
    if (posted->input >= 0 && !posted->spawned.reaped)
        kill((pid_t)posted->spawned.process, SIGCONT);
    stack__fs_close(posted->input);
    return was_signalled(posted, true);
}

static bool has_the_keyboard(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool has = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();
    stack__fs_close(terminal);
    return has;
}

static void pass_on(pid_t program, witness *posted)
{
    for (int64_t end = stack__now_ms() + SETTLE_MS; stack__now_ms() < end;)
        stack__wait_any(NULL, 0, end);
    witness last = *posted;
    *posted = post_witness();
    bool came_to_all = dismiss_witness(&last), is_in_our_group = getpgid(program) == getpgrp();
    for (size_t i = 0; i < STACK__COUNT(caught); i++) {
        /* With no witness to go by, what could have been typed is taken to have been. */
        bool may_be_typed = caught[i] == SIGQUIT || (caught[i] == SIGINT && last.input < 0);
        bool has_it = is_in_our_group && (may_be_typed ? has_the_keyboard() : came_to_all);
        if (atomic_exchange(&received[i], false) && !has_it)
            kill(program, caught[i]);
    }
}

static void follow(const stack__spawned *program, stack__child_result *result, witness *posted)
{
    while (!stack__native_reap(program, result, false)) {
        if (any_received() || was_signalled(posted, false))
            pass_on((pid_t)program->process, posted);
        else
            stack__wait_readable(wake.fd, LONGEST_WAIT_MS);
        stack__event_clear(&wake);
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
    struct sigaction before[STACK__COUNT(caught)];
    for (size_t i = 0; i < STACK__COUNT(caught); i++) {
        sigaction(caught[i], NULL, &before[i]);
        received[i] = false;
    }
    catch_signals(NULL);
    witness posted = post_witness();
    catch_signals(before);
    const stack__child_request request = {arguments, .environment = environment, .attended = true,
                                          .in_our_place = true};
    stack__spawned program;
    if (any_received() || stack__signals_stopping()) {
        result->end = STACK__CHILD_CANCELLED;
    } else if (stack__native_spawn(&program, result, &request, (int[]){-1, -1, -1})) {
        catch_signals(NULL);
        follow(&program, result, &posted);
    }
    dismiss_witness(&posted);
    for (size_t i = 0; i < STACK__COUNT(caught); i++)
        sigaction(caught[i], &before[i], NULL);
}
