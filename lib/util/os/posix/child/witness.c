#include "util/os/posix/child/witness.h"

#include "util/os/clock.h"
#include "util/os/file.h"

#include <signal.h>

enum {
    ANSWER_MS = 2000
};

const int stack__witnessed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

/* Prints a signal's place in that list when it comes, and a dot for each line that it reads. A
 * signal may make `read` fail, which is not the end of the input. */
static const char script[] =
    "n=0\n"
    "for name in HUP INT QUIT TERM USR1 USR2; do\n"
    "  trap \"echo $n; again=1\" $name\n"
    "  n=$((n + 1))\n"
    "done\n"
    "while again=; do\n"
    "  if read -r line; then echo .; elif [ -z \"$again\" ]; then exit; fi\n"
    "done";

static bool spawn_shell(stack__native_process *spawned, int input, int output)
{
    /* With no variables, it reads no start-up file. */
    static const char *const arguments[] = {"/bin/sh", "-c", script, NULL}, *const none[] = {NULL};
    const stack__child_request request = {arguments, .environment = none, .attended = true};
    stack__child_result result = {0};
    return stack__native_spawn(spawned, &result, &request, (int[]){input, output, -1});
}

void stack__witness_start(stack__witness *witness)
{
    *witness = (stack__witness){.spawned.reaped = true, .input = -1, .output = -1};
    for (size_t i = 0; i < STACK__WITNESSED_SIGNALS; i++)
        witness->saw_ms[i] = INT64_MIN;
    int its_input = -1, its_output = -1;
    bool started = stack__native_pipe(&its_input, &witness->input) == 0 &&
                   stack__native_pipe(&witness->output, &its_output) == 0 &&
                   spawn_shell(&witness->spawned, its_input, its_output);
    witness->spawned.reaped = !started;
    stack__fs_close(its_input);
    stack__fs_close(its_output);
    /* Its first answer shows that it has set its traps. */
    if (started)
        stack__witness_ask(witness);
    else
        stack__witness_stop(witness);
}

void stack__witness_stop(stack__witness *witness)
{
    stack__child_result result;
    if (!witness->spawned.reaped) {
        stack__native_kill(&witness->spawned);
        witness->spawned.reaped = stack__native_reap(&witness->spawned, &result, true);
    }
    stack__fs_close(witness->input);
    stack__fs_close(witness->output);
    witness->input = witness->output = -1;
}

void stack__witness_listen(stack__witness *witness)
{
    char told[256];
    size_t count = sizeof told;
    if (witness->output < 0 || !stack__wait_readable(witness->output, 0))
        return;
    stack__native_read(witness->output, told, &count);
    if (count == 0)
        stack__witness_stop(witness);
    for (size_t i = 0; i < count; i++) {
        if (told[i] == '.' && witness->unanswered > 0)
            witness->unanswered--;
        else if (told[i] >= '0' && told[i] < '0' + STACK__WITNESSED_SIGNALS)
            witness->saw_ms[told[i] - '0'] = stack__clock_now_ms();
    }
}

/* A shell runs its pending traps before its next command, which is the answer. */
void stack__witness_ask(stack__witness *witness)
{
    if (witness->input < 0 || stack__fs_write(witness->input, "\n", 1) != 0)
        return;
    witness->unanswered++;
    int64_t deadline = stack__clock_now_ms() + ANSWER_MS;
    while (witness->output >= 0 && witness->unanswered > 0 && stack__clock_now_ms() < deadline) {
        stack__wait_item watch = {.fd = witness->output};
        stack__wait_any(&watch, 1, deadline);
        stack__witness_listen(witness);
    }
}
