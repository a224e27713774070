#include "support/puppet.h"

#include "support/system.h"
#include "util/os/clock.h"
#include "util/os/environment.h"
#include "util/os/file.h"
#include "util/os/folder.h"
#include "util/os/wait.h"

#include <stdlib.h>
#include <string.h>

enum {
    MISUSED = 99
};

const char *test_program;

/* Each of these returns 0, or the status to exit with. */
static int print(int fd, const char *text)
{
    return stack__fs_write(fd, text, strlen(text));
}

static int fill(int fd, int64_t count)
{
    static const char zeros[4096];
    int problem = 0;
    for (; count > 0 && !problem; count -= (int64_t)sizeof zeros)
        problem = stack__fs_write(fd, zeros, count < 4096 ? (size_t)count : sizeof zeros);
    return problem;
}

static int spawn(char ***rest, int64_t count)
{
    char *arguments[16] = {(char *)test_program};
    for (int i = 1; i <= count && i < 15; i++)
        arguments[i] = *(*rest)++;
    return test_spawn(arguments) ? 0 : MISUSED;
}

static int outlive_reader(int64_t deadline_ms)
{
    stack__wait_item reader = {.fd = stack__output_reader_fd(), .interest = STACK__WAIT_HUNG_UP};
    while (!reader.ready && stack__clock_now_ms() < deadline_ms)
        stack__wait_any(&reader, 1, deadline_ms);
    return !reader.ready;
}

static int step_with(const char *step, const char *operand, char ***rest)
{
    int64_t number = strtoll(operand, NULL, 10);
    int fd;
    if (!strcmp(step, "say") || !strcmp(step, "warn"))
        return print(*step == 's' ? STACK__STDOUT : STACK__STDERR, operand);
    if (!strcmp(step, "out") || !strcmp(step, "err"))
        return fill(*step == 'o' ? STACK__STDOUT : STACK__STDERR, number);
    if (!strcmp(step, "variable"))
        return print(STACK__STDOUT, stack__env_get(operand) ? stack__env_get(operand) : "unset");
    if (!strcmp(step, "inherited"))
        return print(STACK__STDOUT, test_is_inheritable((int)number) ? "yes" : "no");
    if (!strcmp(step, "lock"))
        return stack__fs_try_lock(&fd, operand, 0600);
    if (!strcmp(step, "create"))
        return stack__fs_create_private(operand);
    if (!strcmp(step, "sleep"))
        return stack__wait_readable(-1, number);
    if (!strcmp(step, "outlive"))
        return outlive_reader(stack__clock_now_ms() + number);
    if (!strcmp(step, "spawn"))
        return spawn(rest, number);
    return !strcmp(step, "exit") ? (int)number : MISUSED;
}

static int take_step(char ***rest)
{
    const char *step = *(*rest)++;
    stack__buffer text = {0};
    int problem = 0;
    if (!strcmp(step, "flood")) {
        problem = fill(STACK__STDOUT, INT64_MAX);
    } else if (!strcmp(step, "echo")) {
        problem = stack__fs_read_fd(&text, STACK__STDIN);
    } else if (!strcmp(step, "arguments")) {
        while (**rest)
            stack__buffer_format(&text, "[%s]", *(*rest)++);
    } else if (!strcmp(step, "directory")) {
        problem = stack__path_resolve(&text, ".");
    } else if (!strcmp(step, "close")) {
        stack__fs_close(STACK__STDOUT);
        stack__fs_close(STACK__STDERR);
    } else {
        const char *operand = **rest ? *(*rest)++ : NULL;
        problem = operand ? step_with(step, operand, rest) : MISUSED;
    }
    if (!problem && text.length)
        problem = stack__fs_write(STACK__STDOUT, text.data, text.length);
    stack__buffer_free(&text);
    return problem;
}

int puppet_act(char **arguments)
{
    int status = 0;
    for (char **rest = arguments + 1; *rest && !status;)
        status = take_step(&rest);
    return status;
}
