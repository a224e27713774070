/* Runs another program on the user's terminal, and collects what it prints. */
#ifndef STACK_STACKCTL_COMMON_PROCESS_H
#define STACK_STACKCTL_COMMON_PROCESS_H

#include "stackctl/common/job.h"
#include "util/os/child.h"

typedef struct process_call {
    const char *const *arguments; /* Ends with NULL. A name without "/" is looked for on PATH. */
    unsigned seconds;             /* It is stopped after this long. */
    size_t output_limit;          /* And when it prints more than this. */
    const char *input;            /* Its stdin, which is short; NULL to share ours. */
    const char *if_missing;       /* The error for a program that is not there; may be NULL. */

    /* Results. */
    bool succeeded;
    int signal; /* The one that ended it, or 0. */
    stack__text output;
    const char *errors; /* The end of its stderr, trimmed. */
} process_call;

/* True if the program ran to its end, whatever its exit status. */
bool process_run(job_context *job, process_call *process);

#endif
