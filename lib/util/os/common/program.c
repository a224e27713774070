#include "util/os/program.h"

#include "util/os/file.h"

#include <errno.h>
#include <stdio.h>

void stack__program_say(const char *program, const char *text)
{
    int cause = errno; /* It may say why a write to standard output has failed. */
    stack__buffer line = {0};
    if (stack__fs_is_terminal(STACK__STDOUT))
        fflush(stdout);
    if (stack__buffer_format(&line, "%s: %s\n", program, text))
        stack__fs_write_alone(STACK__STDERR, line.data, line.length);
    else
        fprintf(stderr, "%s: %s\n", program, text);
    stack__buffer_free(&line);
    errno = cause;
}
