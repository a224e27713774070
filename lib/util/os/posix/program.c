#include "util/os/program.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Streams and arguments are bytes here already. */
void stack__program_prepare_streams(void)
{
}

/* NOLINTNEXTLINE(readability-non-const-parameter): Windows writes to it. */
int stack__program_decode_arguments(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    return 0;
}

bool stack__program_describe_terminal(stack__terminal *terminal)
{
    struct winsize size;
    bool has_size = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    *terminal = (stack__terminal){has_size ? size.ws_col : 0, true};
    return isatty(STDOUT_FILENO);
}

int stack__program_flush_output(void)
{
    return fflush(stdout) == 0 && !ferror(stdout) ? 0 : errno ? errno : EIO;
}
