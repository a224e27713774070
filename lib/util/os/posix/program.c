#include "util/os/program.h"

#include <errno.h>
#include <stdio.h>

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

int stack__program_flush_output(void)
{
    return fflush(stdout) == 0 && !ferror(stdout) ? 0 : errno ? errno : EIO;
}
