/* Runs another program, without a shell, and collects what it prints. */
#ifndef STACK_TOOL_COMMON_PROCESS_H
#define STACK_TOOL_COMMON_PROCESS_H

#include "tool/common/job.h"

typedef struct stack__process {
    const char *const *arguments; /* Ends with NULL. A name without "/" is looked for on PATH. */
    unsigned seconds;             /* It is killed after this long. */
    size_t output_limit;          /* And when it prints more than this. */
    const char *input;            /* Its stdin, up to PIPE_BUF bytes; NULL to share ours. */

    /* Results. */
    bool not_found;
    bool succeeded;
    int signal; /* The one that ended it, or 0. */
    stack__text output;
    const char *errors; /* Its stderr, trimmed. */
} stack__process;

/* True if the program ran to its end, whatever its exit status. */
bool stack__process_run(stack__job *job, stack__process *process);

#endif
